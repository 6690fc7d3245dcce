/* No path is compiled in, so an installed tree can be staged in one folder and moved to another. */
#define _DEFAULT_SOURCE

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "binding/binding.h"
#include "binding/os.h"

static void drop_last_name(char *path) {
    char *slash = strrchr(path, '/');
    if (slash) {
        *slash = '\0';
    }
}

/* Puts templates, in which @ stands for the prefix, in front of a field of the table on top of the stack. */
static void search_first(lua_State *L, const char *field, const char *templates, const char *prefix) {
    luaL_gsub(L, templates, "@", prefix);
    lua_getfield(L, -2, field);
    lua_concat(L, 2);
    lua_setfield(L, -2, field);
}

void orr_locate_modules(lua_State *L, const char *binary) {
    char prefix[PATH_MAX];
    if (!realpath(binary, prefix)) {
        luaL_error(L, "cannot find the folder of %s", binary);
    }
    drop_last_name(prefix);
    drop_last_name(prefix);

    if (lua_getglobal(L, "package") != LUA_TTABLE) {
        luaL_error(L, "orrery needs Lua's standard libraries");
    }
    search_first(L, "path",
                 "@/share/lua/5.4/?.luac;@/share/lua/5.4/?/init.luac;"
                 "@/share/lua/5.4/?.lua;@/share/lua/5.4/?/init.lua;",
                 prefix);
    search_first(L, "cpath", "@/lib/lua/5.4/?.so;", prefix);
    lua_getfield(L, -1, "preload");
    lua_pushcfunction(L, luaopen_orrery_core);
    lua_setfield(L, -2, "orrery.core");
    lua_pop(L, 2);
}
