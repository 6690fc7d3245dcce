/* What Lua's own io and os lack: a clock, the terminal's size, and the steps of writing a file safely. */
#define _DEFAULT_SOURCE

#include "binding/os.h"
#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "binding/binding.h"

static int close_stream(lua_State *L) {
    luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    return luaL_fileresult(L, fclose(stream->f) == 0, NULL);
}

luaL_Stream *orr_push_stream(lua_State *L) {
    luaL_Stream *stream = lua_newuserdatauv(L, sizeof *stream, 0);
    *stream = (luaL_Stream){0};
    luaL_setmetatable(L, LUA_FILEHANDLE);
    return stream;
}

bool orr_open_stream(luaL_Stream *stream, int descriptor) {
    if (descriptor < 0) {
        return false;
    }
    stream->f = fdopen(descriptor, "w");
    if (!stream->f) {
        close(descriptor);
        return false;
    }
    stream->closef = close_stream;
    return true;
}

FILE *orr_check_file(lua_State *L, int argument) {
    luaL_Stream *stream = luaL_checkudata(L, argument, LUA_FILEHANDLE);
    luaL_argcheck(L, stream->closef != NULL, argument, "the file is closed");
    return stream->f;
}

/* clock() -> seconds, on a clock that never goes back */
static int os_clock(lua_State *L) {
    lua_pushnumber(L, orr_wall_clock());
    return 1;
}

/* terminal_size(file) -> columns, rows; or nil if the file is no terminal */
static int os_terminal_size(lua_State *L) {
    struct winsize size;
    if (ioctl(fileno(orr_check_file(L, 1)), TIOCGWINSZ, &size) != 0) {
        luaL_pushfail(L);
        return 1;
    }
    /* A terminal that was never told its size reports 0. */
    lua_pushinteger(L, size.ws_col ? size.ws_col : 80);
    lua_pushinteger(L, size.ws_row ? size.ws_row : 24);
    return 2;
}

/* real_path(path) -> the path from the root, through every link */
static int os_real_path(lua_State *L) {
    char resolved[PATH_MAX];
    if (!realpath(luaL_checkstring(L, 1), resolved)) {
        return luaL_fileresult(L, 0, NULL);
    }
    lua_pushstring(L, resolved);
    return 1;
}

/* create_draft(path, target) -> a new file that is to replace `target`, and has its permissions; false if
 * `path` is taken */
static int os_create_draft(lua_State *L) {
    const char *path = luaL_checkstring(L, 1), *target = luaL_checkstring(L, 2);
    luaL_Stream *stream = orr_push_stream(L);
    struct stat earlier;
    bool replaces = stat(target, &earlier) == 0;
    if (replaces ? access(target, W_OK) != 0 : errno != ENOENT) {
        return luaL_fileresult(L, 0, NULL);
    }
    if (!orr_open_stream(stream, open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666))) {
        if (errno != EEXIST) {
            return luaL_fileresult(L, 0, NULL);
        }
        lua_pushboolean(L, false);
    } else if (replaces) {
        fchmod(fileno(stream->f), earlier.st_mode & 0777);
    }
    return 1;
}

/* flush_checked(file) -> true, if this and every earlier write succeeded */
static int os_flush_checked(lua_State *L) {
    FILE *file = orr_check_file(L, 1);
    if (fflush(file) != 0) {
        return luaL_fileresult(L, 0, NULL);
    }
    if (ferror(file)) {
        /* The stream does not keep the cause. One more write finds it, if it is still there. */
        errno = EIO;
        fputc('\n', file);
        fflush(file);
        return luaL_fileresult(L, 0, NULL);
    }
    return luaL_fileresult(L, 1, NULL);
}

void orr_open_os(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"clock", os_clock},
        {"terminal_size", os_terminal_size},
        {"real_path", os_real_path},
        {"create_draft", os_create_draft},
        {"flush_checked", os_flush_checked},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
