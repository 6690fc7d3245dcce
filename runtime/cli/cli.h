/* The Lua modules that only the program has, since they act on the whole process. */
#ifndef ORR_CLI_CLI_H
#define ORR_CLI_CLI_H

#include <lauxlib.h>

int orr_open_process(lua_State *L);
int orr_open_signals(lua_State *L);

/* Gives SIGINT and SIGTERM their usual meaning again, before the state that they would reach is closed. */
void orr_release_signals(void);

#endif
