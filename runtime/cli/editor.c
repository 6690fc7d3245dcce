/* The REPL's line editor, on libedit. It is a module of its own, so that a run does not wait for that to
 * load. */
#include <errno.h>
#include <histedit.h>
#include <lauxlib.h>
#include <locale.h>
#include <stdio.h>

#define EDITOR_TYPE "orrery.editor"

enum { HISTORY_LINES = 2000, PROMPT = 2, COMPLETE = 3 };

typedef struct {
    EditLine *line;
    History *history;
    lua_State *L; /* during `read`, whose arguments are on its stack */
} editor;

static editor *editor_of(EditLine *line) {
    void *self = NULL;
    el_get(line, EL_CLIENTDATA, &self);
    return self;
}

static const char *prompt(EditLine *line) {
    lua_State *L = editor_of(line)->L;
    return L ? lua_tostring(L, PROMPT) : "";
}

static int ask_for_completion(lua_State *L) {
    const LineInfo *typed = lua_touserdata(L, 2);
    lua_pop(L, 1);
    lua_pushlstring(L, typed->buffer, (size_t)(typed->cursor - typed->buffer));
    lua_call(L, 1, 2);
    return 2;
}

static unsigned char complete(EditLine *line, int key) {
    (void)key;
    lua_State *L = editor_of(line)->L;
    unsigned char action = CC_ERROR;
    lua_pushcfunction(L, ask_for_completion);
    lua_pushvalue(L, COMPLETE);
    lua_pushlightuserdata(L, (void *)el_line(line));
    if (lua_pcall(L, 2, 2, 0) == LUA_OK) {
        if (lua_isstring(L, -2) && el_insertstr(line, lua_tostring(L, -2)) == 0) {
            action = CC_REFRESH;
        } else if (lua_isstring(L, -1)) {
            printf("\n%s\n", lua_tostring(L, -1));
            action = CC_REDISPLAY;
        }
    }
    lua_settop(L, COMPLETE);
    return action;
}

/* read(prompt, complete) -> a line; false after Ctrl-C; nil at the end. `complete(text before the cursor)`
 * returns the text to insert, or else a list to show. */
static int editor_read(lua_State *L) {
    editor *self = luaL_checkudata(L, 1, EDITOR_TYPE);
    luaL_checkstring(L, PROMPT);
    lua_settop(L, COMPLETE);
    int count = 0;
    self->L = L;
    const char *text = el_gets(self->line, &count);
    self->L = NULL;
    if (text) {
        lua_pushstring(L, text);
    } else if (count < 0 && errno == EINTR) {
        lua_pushboolean(L, 0);
    } else {
        lua_pushnil(L);
    }
    return 1;
}

/* remember(line, [path]), and save the history there */
static int editor_remember(lua_State *L) {
    editor *self = luaL_checkudata(L, 1, EDITOR_TYPE);
    HistEvent event;
    history(self->history, &event, H_ENTER, luaL_checkstring(L, 2));
    if (lua_isstring(L, 3)) {
        history(self->history, &event, H_SAVE, lua_tostring(L, 3));
    }
    return 0;
}

static int editor_close(lua_State *L) {
    editor *self = luaL_checkudata(L, 1, EDITOR_TYPE);
    if (self->line) {
        el_end(self->line);
    }
    if (self->history) {
        history_end(self->history);
    }
    *self = (editor){0};
    return 0;
}

/* open([path of the history]) -> an editor on the terminal */
static int editor_open(lua_State *L) {
    const char *path = luaL_optstring(L, 1, NULL);
    editor *self = lua_newuserdatauv(L, sizeof *self, 0);
    *self = (editor){0};
    luaL_setmetatable(L, EDITOR_TYPE);
    setlocale(LC_CTYPE, ""); /* without which libedit drops all but ASCII */
    self->line = el_init("orrery", stdin, stdout, stderr);
    self->history = history_init();
    if (!self->line || !self->history) {
        return luaL_error(L, "cannot open the line editor");
    }
    HistEvent event;
    history(self->history, &event, H_SETSIZE, HISTORY_LINES);
    history(self->history, &event, H_SETUNIQUE, 1);
    if (path) {
        history(self->history, &event, H_LOAD, path);
    }
    el_set(self->line, EL_CLIENTDATA, self);
    el_set(self->line, EL_PROMPT, prompt);
    el_set(self->line, EL_EDITOR, "emacs");
    el_set(self->line, EL_HIST, history, self->history);
    el_set(self->line, EL_ADDFN, "complete", "Complete a name", complete);
    el_set(self->line, EL_BIND, "^I", "complete", NULL);
    el_set(self->line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(self->line, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(self->line, EL_BIND, "\033[3~", "ed-delete-next-char", NULL);
    return 1;
}

__attribute__((visibility("default"))) int luaopen_orrery_editor(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"read", editor_read}, {"remember", editor_remember}, {"__gc", editor_close}, {NULL, NULL}};
    luaL_newmetatable(L, EDITOR_TYPE);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, editor_open);
    return 1;
}
