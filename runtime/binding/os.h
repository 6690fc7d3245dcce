/* What the program and the library need of the system, beyond the module's own functions. */
#ifndef ORR_BINDING_OS_H
#define ORR_BINDING_OS_H

#include <lauxlib.h>
#include <stdbool.h>

/* Pushes a Lua file that is still closed, so that no descriptor is lost if memory runs out. */
luaL_Stream *orr_push_stream(lua_State *L);

/* Gives it a descriptor to write to. False, with errno set, if that is negative or cannot be taken over. */
bool orr_open_stream(luaL_Stream *stream, int descriptor);

/* The open Lua file at an argument. */
FILE *orr_check_file(lua_State *L, int argument);

/* Lets `require` find orrery: its core in this binary, and its Lua in the prefix that holds `binary`, which
 * is a file in PREFIX/bin or PREFIX/lib. May raise. */
void orr_locate_modules(lua_State *L, const char *binary);

#endif
