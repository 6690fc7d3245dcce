/* The module orrery.core. It is private: only orrery's own Lua calls it. */
#include "binding/binding.h"

#define NAME_OF(code, name, stage) name,
static const char *const variable_names[ORR_VAR_COUNT] = {ORR_VARIABLES(NAME_OF)};

static void define_box(lua_State *L) {
    const luaL_Reg *const methods[] = {orr_box_methods,   orr_system_methods,  orr_mechanism_methods,
                                       orr_force_methods, orr_signal_methods,  orr_point_methods,
                                       orr_run_methods,   orr_analysis_methods};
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

/* codes[name] and stages[code] */
static void list_variables(lua_State *L) {
    lua_createtable(L, 0, ORR_VAR_COUNT);
    lua_createtable(L, ORR_VAR_COUNT, 0);
    for (int code = 0; code < ORR_VAR_COUNT; code++) {
        lua_pushinteger(L, code + 1);
        lua_setfield(L, -3, variable_names[code]);
        lua_pushinteger(L, orr_variable_stage[code]);
        lua_rawseti(L, -2, code + 1);
    }
    lua_setfield(L, -3, "stages");
    lua_setfield(L, -2, "codes");
}

int luaopen_orrery_core(lua_State *L) {
    luaL_checkversion(L);
    define_box(L);
    lua_newtable(L);
    lua_pushcfunction(L, orr_box_new);
    lua_setfield(L, -2, "new");
    list_variables(L);
    orr_open_results(L);
    orr_open_os(L);
    return 1;
}
