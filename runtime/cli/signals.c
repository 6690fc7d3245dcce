/* SIGINT and SIGTERM. A handler may do no more to a Lua state than set a hook; what the hook then does is up
 * to lua/orrery/cli/interrupts.lua. */
#include <signal.h>
#include <time.h>

#include "cli/cli.h"

/* Seconds after which a signal that is sent again ends a process that has not answered the first. */
enum { PATIENCE = 3 };

static const char HOOK_KEY[] = "orrery.cli.signals.hook";

static lua_State *main_thread;
static volatile sig_atomic_t pending;
static volatile time_t pending_since;

static void handle(int number, void (*handler)(int)) {
    /* No SA_RESTART: a read or a wait has to return for the hook to run. */
    struct sigaction action = {.sa_handler = handler};
    sigaction(number, &action, NULL);
}

static void call_hook(lua_State *L, lua_Debug *event) {
    (void)event;
    lua_getfield(L, LUA_REGISTRYINDEX, HOOK_KEY);
    lua_call(L, 0, 0);
}

static void on_signal(int number) {
    if (!pending) {
        pending_since = time(NULL);
    } else if (time(NULL) - pending_since >= PATIENCE) {
        handle(number, SIG_DFL);
        raise(number);
    }
    if (pending != SIGTERM) {
        pending = number;
    }
    lua_sethook(main_thread, call_hook, LUA_MASKCOUNT, 1);
}

/* catch(hook): from now on a signal makes `hook` the main thread's debug hook */
static int signals_catch(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_settop(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, HOOK_KEY);
    main_thread = L;
    handle(SIGINT, on_signal);
    handle(SIGTERM, on_signal);
    handle(SIGPIPE, SIG_DFL); /* a closed pipe ends the program quietly, whatever the parent had set */
    handle(SIGXFSZ, SIG_IGN); /* a limit on file size is then a failed write, like a full disk */
    return 0;
}

/* pending() -> "INT", "TERM" or nil */
static int signals_pending(lua_State *L) {
    lua_pushstring(L, pending == SIGINT ? "INT" : pending == SIGTERM ? "TERM" : NULL);
    return 1;
}

/* forgive(): forgets a SIGINT; a SIGTERM stays */
static int signals_forgive(lua_State *L) {
    (void)L;
    if (pending == SIGINT) {
        pending = 0;
    }
    return 0;
}

int orr_open_signals(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"catch", signals_catch},
        {"pending", signals_pending},
        {"forgive", signals_forgive},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}

void orr_release_signals(void) {
    handle(SIGINT, SIG_DFL);
    handle(SIGTERM, SIG_DFL);
}
