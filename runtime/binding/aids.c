/* Small jobs on Lua's own tables and stack, which every model needs many times and Lua does slowly. */
#include <string.h>

#include "binding/binding.h"

/* precedes(a, b) -> whether a key sorts first: by the name of its type, then a number by value and a text by
 * its bytes. Lua's own < follows the host's locale. */
static int aid_precedes(lua_State *L) {
    int type = lua_type(L, 1), other = lua_type(L, 2);
    if (type != other) {
        lua_pushboolean(L, strcmp(lua_typename(L, type), lua_typename(L, other)) < 0);
    } else if (type == LUA_TSTRING) {
        lua_pushboolean(L, strcmp(lua_tostring(L, 1), lua_tostring(L, 2)) < 0);
    } else {
        lua_pushboolean(L, type == LUA_TNUMBER && lua_compare(L, 1, 2, LUA_OPLT));
    }
    return 1;
}

static int push_line(lua_State *L, const lua_Debug *frame) {
    const char *file = frame->source[0] == '@' ? frame->source + 1 : NULL;
    lua_pushfstring(L, "%s:%d", file ? file : frame->short_src, frame->currentline);
    lua_pushstring(L, file);
    return 2;
}

/* foreign_line(prefix, stand_in) -> "file:line" and the file of the innermost Lua function whose source lacks
 * the prefix. A frame of `stand_in` that comes first gives its first local for both. Every component asks
 * this as it is made, and debug.getinfo would build a table for each frame. */
static int aid_foreign_line(lua_State *L) {
    size_t length = 0;
    const char *prefix = luaL_checklstring(L, 1, &length);
    lua_Debug frame;
    for (int level = 1; lua_getstack(L, level, &frame); level++) {
        lua_settop(L, 2);
        lua_getinfo(L, "Sf", &frame);
        if (lua_rawequal(L, 2, 3) && lua_getlocal(L, &frame, 1)) {
            lua_pushvalue(L, -1);
            return 2;
        }
        if (strncmp(frame.source, prefix, length) != 0 && lua_getinfo(L, "l", &frame) &&
            frame.currentline > 0) {
            return push_line(L, &frame);
        }
    }
    lua_pushnil(L);
    return 1;
}

/* roomy_table(count) -> an empty table with room for so many named entries, which spares it growing step by
 * step */
static int aid_roomy_table(lua_State *L) {
    lua_createtable(L, 0, (int)luaL_checkinteger(L, 1));
    return 1;
}

/* gather(list, key, ...) -> those fields of each table in the list, end to end */
static int aid_gather(lua_State *L) {
    int keys = lua_gettop(L) - 1, count = (int)lua_rawlen(L, 1), item = keys + 3;
    lua_createtable(L, count * keys, 0);
    for (int i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 1, i + 1);
        for (int k = 0; k < keys; k++) {
            lua_pushvalue(L, 2 + k);
            lua_gettable(L, item);
            lua_rawseti(L, item - 1, i * keys + k + 1);
        }
    }
    return 1;
}

void orr_open_aids(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"precedes", aid_precedes},
        {"foreign_line", aid_foreign_line},
        {"roomy_table", aid_roomy_table},
        {"gather", aid_gather},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
