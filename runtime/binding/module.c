/* The module orrery.core. It is private: only orrery's own Lua calls it. */
#include "binding/binding.h"
#include "integrate/instant.h"

#define NAME_OF(code, name, level) name,
static const char *const variable_names[ORR_VAR_COUNT] = {ORR_VARIABLES(NAME_OF)};

static void define_box(lua_State *L) {
    const luaL_Reg *const methods[] = {orr_box_methods,     orr_system_methods,   orr_mechanism_methods,
                                       orr_element_methods, orr_signal_methods,   orr_point_methods,
                                       orr_run_methods,     orr_snapshot_methods, orr_frame_methods,
                                       orr_analysis_methods};
    luaL_newmetatable(L, ORR_BOX_TYPE);
    lua_pushcfunction(L, orr_box_collect);
    lua_setfield(L, -2, "__gc");
    lua_newtable(L);
    for (size_t i = 0; i < sizeof methods / sizeof methods[0]; i++) {
        luaL_setfuncs(L, methods[i], 0);
    }
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}

/* codes[name] and levels[code] */
static void list_variables(lua_State *L) {
    lua_createtable(L, 0, ORR_VAR_COUNT);
    lua_createtable(L, ORR_VAR_COUNT, 0);
    for (int code = 0; code < ORR_VAR_COUNT; code++) {
        lua_pushinteger(L, code + 1);
        lua_setfield(L, -3, variable_names[code]);
        lua_pushinteger(L, orr_variable_level[code]);
        lua_rawseti(L, -2, code + 1);
    }
    lua_setfield(L, -3, "levels");
    lua_setfield(L, -2, "codes");
}

/* time_after(start, offset) -> their sum, as the decimal that it misses only by rounding */
static int time_after(lua_State *L) {
    lua_pushnumber(L, orr_time_after(luaL_checknumber(L, 1), luaL_checknumber(L, 2)));
    return 1;
}

/* is_before(start_time, a, b) -> whether the first time is earlier, and not the same instant */
static int is_before(lua_State *L) {
    lua_pushboolean(L, orr_is_before(luaL_checknumber(L, 1), luaL_checknumber(L, 2), luaL_checknumber(L, 3)));
    return 1;
}

/* call(function, ...), which cannot yield */
static int call(lua_State *L) {
    lua_call(L, lua_gettop(L) - 1, 0);
    return 0;
}

int luaopen_orrery_core(lua_State *L) {
    luaL_checkversion(L);
    define_box(L);
    static const luaL_Reg functions[] = {{"new", orr_box_new},
                                         {"time_after", time_after},
                                         {"is_before", is_before},
                                         {"call", call},
                                         {"element_variable", orr_element_variable},
                                         {"functions", orr_list_functions},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    list_variables(L);
    orr_open_results(L);
    orr_open_numbers(L);
    orr_open_records(L);
    orr_open_series(L);
    orr_open_plants(L);
    orr_open_aids(L);
    orr_open_os(L);
    return 1;
}
