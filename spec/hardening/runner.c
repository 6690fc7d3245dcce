/* Runs a Lua script, as lua5.4 does, but can be built with the sanitizers, and gives the script a module,
 * "allocations", that makes an allocation fail. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static struct {
    lua_Integer until_failure; /* 0 when none is to fail */
    size_t failed_size;
    bool has_failed;
} plan;

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    (void)context;
    if (size == 0) {
        free(block);
        return NULL;
    }
    if (!block || size > old_size) {
        /* Lua collects its garbage and asks once more, which has to fail too. */
        bool is_retry = size == plan.failed_size;
        plan.failed_size = 0;
        if (is_retry) {
            return NULL;
        }
        if (plan.until_failure > 0 && --plan.until_failure == 0) {
            plan.failed_size = size;
            plan.has_failed = true;
            return NULL;
        }
    }
    return realloc(block, size);
}

/* allocations(n, function) -> whether it reached an nth allocation, which failed; whether it returned; and
 * its result or error */
static int call_failing(lua_State *L) {
    lua_settop(L, 2);
    plan.until_failure = luaL_checkinteger(L, 1);
    plan.has_failed = false;
    int outcome = lua_pcall(L, 0, 1, 0);
    plan.until_failure = 0;
    plan.failed_size = 0;
    lua_pushboolean(L, plan.has_failed);
    lua_pushboolean(L, outcome == LUA_OK);
    lua_rotate(L, -3, 2);
    return 3;
}

static int open_allocations(lua_State *L) {
    lua_pushcfunction(L, call_failing);
    return 1;
}

int main(int count, char **arguments) {
    lua_State *L = lua_newstate(allocate, NULL);
    luaL_openlibs(L);
    luaL_requiref(L, "allocations", open_allocations, false);
    lua_newtable(L);
    for (int i = 1; i < count; i++) {
        lua_pushstring(L, arguments[i]);
        lua_rawseti(L, -2, i - 1);
    }
    lua_setglobal(L, "arg");
    bool has_failed = luaL_dofile(L, arguments[1]);
    if (has_failed) {
        fprintf(stderr, "%s\n", lua_tostring(L, -1));
    }
    lua_close(L);
    return has_failed;
}
