/* The process's own output, and the child processes of a sweep. */
#define _GNU_SOURCE

#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "binding/os.h"
#include "cli/cli.h"

/* take_output() -> the only file that still reaches standard output; all else goes to standard error */
static int process_take_output(lua_State *L) {
    luaL_Stream *stream = orr_push_stream(L);
    fflush(stdout);
    if (!orr_open_stream(stream, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) ||
        dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        return luaL_fileresult(L, 0, "standard output");
    }
    return 1;
}

/* cores() -> how many this process may run on */
static int process_cores(lua_State *L) {
    cpu_set_t allowed;
    lua_pushinteger(L, sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1);
    return 1;
}

/* spawn(work) -> the id of a copy of this process, which calls `work` and ends. Only the parent answers a
 * signal to stop, so that a run that was cut short is never taken for one that crashed. */
static int process_spawn(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_settop(L, 1);
    fflush(NULL);
    pid_t child = fork();
    if (child < 0) {
        return luaL_fileresult(L, 0, NULL);
    }
    if (child == 0) {
        signal(SIGINT, SIG_IGN);
        signal(SIGTERM, SIG_IGN);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        int status = lua_pcall(L, 0, 0, 0);
        fflush(NULL);
        _exit(status != LUA_OK);
    }
    lua_pushinteger(L, child);
    return 1;
}

/* wait() -> the id of the next child to end, and how it ended, in words */
static int process_wait(lua_State *L) {
    int status = 0;
    pid_t child = wait(&status);
    if (child < 0) {
        return luaL_fileresult(L, 0, NULL);
    }
    lua_pushinteger(L, child);
    if (WIFSIGNALED(status)) {
        lua_pushfstring(L, "signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    } else {
        lua_pushfstring(L, "exit status %d", WEXITSTATUS(status));
    }
    return 2;
}

/* digest(text) -> 16 hexadecimal digits (64-bit FNV-1a), which tell a changed file from the one before */
static int process_digest(lua_State *L) {
    size_t length = 0;
    const char *text = luaL_checklstring(L, 1, &length);
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3;
    }
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, hash);
    lua_pushstring(L, digits);
    return 1;
}

int orr_open_process(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"take_output", process_take_output},
        {"cores", process_cores},
        {"spawn", process_spawn},
        {"wait", process_wait},
        {"digest", process_digest},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
