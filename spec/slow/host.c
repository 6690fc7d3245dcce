/* A host that tries the C API. It prints each check that fails, and nothing else. It is also valid C++. */
#include <locale.h>
#include <lua.h>
#include <math.h>
#include <orrery.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include <lauxlib.h>
#include <lualib.h>

#define CHECK(fact) ((fact) ? 0 : printf("line %d: %s\n", __LINE__, #fact))

static const char SCRIPT[] = "local o = require 'orrery'\n"
                             "local p = o.params { c = 1 }\n"
                             "local m = o.Model()\n"
                             "m.slide = o.Prismatic { n = { 1, 0, 0 }, c = p.c, s_start = 1 }\n"
                             "m.block = o.Body {}\n"
                             "m:chain(m.world, m.slide, m.block)\n"
                             "return m\n";

/* A second spring, of 5 N/m, that reads the simulation which calls it. */
static int spring(void *context, double time, double value[3]) {
    orr_sim *sim = (orr_sim *)context;
    double s = 0;
    CHECK(orr_advance(sim, time + 1) == ORR_BUSY);
    CHECK(orr_close(sim) == ORR_BUSY);
    CHECK(orr_get(sim, "slide.s", &s, 1) == ORR_OK);
    value[0] = -5 * s;
    return time > 1.5;
}

static void *oscillate(void *method) {
    orr_sim sim;
    double s = 0, peak = 0, times[3] = {0};
    size_t rows = 0;
    CHECK(orr_open(&sim) == ORR_OK);
    CHECK(orr_override(&sim, "c", "4.0") == ORR_OK);
    CHECK(orr_load_string(&sim, SCRIPT, "model.lua") == ORR_OK);
    CHECK(orr_supply(&sim, "slide.f", spring, &sim) == ORR_OK);
    CHECK(orr_start(&sim, (const char *)method) == ORR_OK);
    CHECK(orr_command(&sim, "ARRAY(1, TYPE='PRINT', NUMBERS=[0.25])") == ORR_OK);
    CHECK(orr_advance(&sim, 1) == ORR_OK);
    CHECK(orr_get(&sim, "slide.s", &s, 1) == ORR_OK && fabs(s - cos(3)) < 1e-5);
    CHECK(orr_measure(&sim, "peak(slide.v)", &peak) == ORR_OK && fabs(peak - 3) < 1e-5);
    CHECK(orr_row_count(&sim, &rows) == ORR_OK && rows == 3);
    CHECK(orr_column(&sim, "time", times, 3) == ORR_OK && times[1] == 0.25);
    CHECK(orr_advance(&sim, 2) == ORR_FAILED && strstr(orr_message(&sim), "slide.f"));
    CHECK(orr_close(&sim) == ORR_OK);
    return NULL;
}

static void misuse(void) {
    orr_sim sim;
    double values[3] = {0};
    const char *warning = NULL;
    CHECK(orr_open(NULL) == ORR_INVALID && orr_advance(NULL, 1) == ORR_INVALID);
    CHECK(orr_open(&sim) == ORR_OK);
    CHECK(orr_advance(&sim, 1) == ORR_FAILED && orr_start(&sim, NULL) == ORR_FAILED);
    CHECK(orr_load_file(&sim, "absent.lua") == ORR_FAILED && strstr(orr_message(&sim), "absent.lua"));
    CHECK(orr_load_string(&sim, "\nos.exit(3)", "a.lua") == ORR_FAILED &&
          strstr(orr_message(&sim), "a.lua:2"));
    CHECK(orr_load_string(&sim, SCRIPT, NULL) == ORR_OK && orr_start(&sim, "step = 0.1") == ORR_OK);
    CHECK(orr_take_warning(&sim, &warning) == ORR_OK && warning && strstr(warning, "step"));
    CHECK(orr_get(&sim, "block.r_0", values, 2) == ORR_FAILED &&
          orr_get(&sim, NULL, values, 1) == ORR_INVALID);
    CHECK(orr_set(&sim, "slide.n", values, 3) == ORR_FAILED && orr_advance(&sim, NAN) == ORR_FAILED);
    CHECK(orr_close(&sim) == ORR_OK);
    CHECK(orr_close(&sim) == ORR_INVALID && orr_get(&sim, "time", values, 1) == ORR_INVALID);
}

static void with_own_state(void) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    CHECK(orr_open_module(L) == ORR_OK);
    CHECK(!luaL_dostring(L, "return require('orrery').version") &&
          !strcmp(lua_tostring(L, -1), orr_version()));
    lua_close(L);
}

/* Runs a script, and saves its results under each name that follows. */
static void save(char **arguments) {
    orr_sim sim;
    CHECK(orr_open(&sim) == ORR_OK && orr_override(&sim, "c", "2.5") == ORR_OK);
    CHECK(orr_load_file(&sim, arguments[0]) == ORR_OK && orr_start(&sim, "animation = true") == ORR_OK);
    CHECK(orr_advance(&sim, 1.5) == ORR_OK);
    for (int i = 1; arguments[i]; i++) {
        CHECK(orr_save(&sim, arguments[i]) == ORR_OK);
    }
    fputs(orr_message(&sim), stdout);
    orr_close(&sim);
}

int main(int count, char **arguments) {
    static char options[][64] = {"measures = 'peak(slide.v)'", "measures = 'peak(slide.v)', method = 'bdf'"};
    pthread_t threads[2];
    CHECK(setlocale(LC_ALL, ""));
    if (count > 1) {
        save(arguments + 1);
        return 0;
    }
    for (int i = 0; i < 2; i++) {
        CHECK(pthread_create(&threads[i], NULL, oscillate, options[i]) == 0);
    }
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
    misuse();
    with_own_state();
    return 0;
}
