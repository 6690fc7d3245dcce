/* The userdata that holds rows. */
#ifndef ORR_BINDING_RESULTS_H
#define ORR_BINDING_RESULTS_H

#include "binding/binding.h"
#include "results/rows.h"

orr_rows *orr_check_rows(lua_State *L, int argument);

#endif
