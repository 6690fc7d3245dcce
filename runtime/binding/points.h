/* What the two files that bind point sets share. */
#ifndef ORR_BINDING_POINTS_H
#define ORR_BINDING_POINTS_H

#include "binding/binding.h"

/* Methods of the box that call one field's functions at the present state. Vectors are flat lists, point by
 * point, and a matrix's rows and columns count their entries. */

/* field_force(field) -> f */
int orr_box_field_force(lua_State *L);

/* field_dforce(field, dx) -> K dx */
int orr_box_field_dforce(lua_State *L);

/* field_matrix(field, "stiffness" | "damping") -> { row, column, value, row, ... }, in which repeats add */
int orr_box_field_matrix(lua_State *L);

#endif
