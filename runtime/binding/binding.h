/* What the files of the binding share. They raise only before the core is entered or after it has returned.
 * Lua counts from 1 and the core from 0; the functions here that read an index convert it. */
#ifndef ORR_BINDING_BINDING_H
#define ORR_BINDING_BINDING_H

#include <lauxlib.h>
#include <lua.h>

#include "state/system.h"

/* A simulation's userdata, and its system's `host`. */
typedef struct {
    orr_system *system;                     /* null once closed */
    struct orr_run *run;                    /* the integrator and its rows */
    void (*close_run)(struct orr_run *run); /* frees what is not in the system's pool */
    lua_State *L;                           /* the thread that is in the core; the box is at its index 1 */
    int depth;                              /* above 0 while the core runs, and so inside a user's function */
    int most_depth;                         /* of functions that read each other */
    uint64_t rest_visit;                    /* the visit to the last good state, while nothing has moved */
    orr_label *warnings;                    /* not yet taken; `name` is the text */
    int warning_count;
} orr_box;

/* The box's user values: a table of the signals' Lua functions, the function of orr_poll_lua, and the rows.
 */
enum { ORR_BOX_FUNCTIONS = 1, ORR_BOX_POLL, ORR_BOX_ROWS, ORR_BOX_FRAMES, ORR_BOX_VALUES = ORR_BOX_FRAMES };

#define ORR_BOX_TYPE "orrery.core"

/* The box at index 1. The first raises if it is closed; the second also if the core is running. */
orr_box *orr_check_open(lua_State *L);
orr_box *orr_check_idle(lua_State *L);

/* Bracket each call into the core that may fail, warn or call Lua. They nest, and the outermost orr_enter
 * visits the last good state. orr_leave raises the system's message, under its culprit's "file:line",
 * unless the status is ORR_OK. */
lua_State *orr_enter(lua_State *L, orr_box *box);
void orr_leave(lua_State *L, orr_box *box, lua_State *outer, orr_status status);

/* Raises as orr_leave does, after a call that needed no bracket. */
void orr_check_status(lua_State *L, const orr_box *box, orr_status status);

/* Raises if an allocation from the pool has failed. */
void orr_check_memory(lua_State *L, orr_pool *pool);

/* Calls the function given to `set_poll`, from beneath the core. That also lets a debug hook run, which is
 * how a host interrupts. */
orr_status orr_poll_lua(orr_system *system);

/* Whether this CPU can run the AVX2 kernels, and the environment does not forbid them. */
bool orr_has_vector_kernels(void);

/* An empty pool on the Lua state's allocator. */
orr_pool orr_lua_pool(lua_State *L);

/* Arguments: an index; and a variable, as its code, index and element from `first` on. */
int orr_check_index(lua_State *L, int argument);
orr_variable orr_check_variable(lua_State *L, int first);

/* Fields of the table at an absolute stack index. An absent one is 0, false or ORR_NONE. */
double orr_field_number(lua_State *L, int table, const char *key);
int orr_field_integer(lua_State *L, int table, const char *key);
int orr_field_index(lua_State *L, int table, const char *key);
bool orr_field_flag(lua_State *L, int table, const char *key);
void orr_field_numbers(lua_State *L, int table, const char *key, double *numbers, int count);

/* The variable that a table's `code`, `index` and `element` name. */
orr_variable orr_field_variable(lua_State *L, int table);

/* The place of a string field in a null-ended list of names. */
int orr_field_option(lua_State *L, int table, const char *key, const char *const *names);

/* A list field copied into a pool; `base` is taken off each integer. An absent list is empty. */
double *orr_field_number_list(lua_State *L, int table, const char *key, orr_pool *pool, int *count);
int *orr_field_integer_list(lua_State *L, int table, const char *key, int base, orr_pool *pool, int *count);

/* Each file's methods of the box. */
extern const luaL_Reg orr_box_methods[], orr_system_methods[], orr_mechanism_methods[], orr_element_methods[],
    orr_signal_methods[], orr_point_methods[], orr_run_methods[], orr_snapshot_methods[], orr_frame_methods[],
    orr_analysis_methods[];

/* core.new(["portable"]), and the box's finaliser. */
int orr_box_new(lua_State *L);
int orr_box_collect(lua_State *L);

/* core.element_variable(type, name) -> its place among the variables of that type, from 1. */
int orr_element_variable(lua_State *L);

/* core.functions() -> what signals/functions.lua describes. */
int orr_list_functions(lua_State *L);

/* These add their own functions and types to the module's table, which is on top of the stack. */
void orr_open_results(lua_State *L);
void orr_open_numbers(lua_State *L);
void orr_open_records(lua_State *L);
void orr_open_series(lua_State *L);
void orr_open_plants(lua_State *L);
void orr_open_aids(lua_State *L);
void orr_open_os(lua_State *L);

__attribute__((visibility("default"))) int luaopen_orrery_core(lua_State *L);

#endif
