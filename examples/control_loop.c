/* A controller in C steps a Lua model at 1 kHz, and balances a pendulum on a cart in a gusty wind.
 *
 *     cc control_loop.c $(pkg-config --cflags --libs orrery) -lm -o control_loop
 *     ./control_loop cart_pole.lua
 */
#include <math.h>
#include <orrery.h>
#include <stdio.h>

enum { RATE = 1000, SECONDS = 8 };

/* A gust on the tip that dies away, in N. */
static int gust(void *context, double time, double value[3]) {
    const double *strength = context;
    value[0] = *strength * exp(-2 * time) * sin(9 * time);
    return 0;
}

/* Reads the sensors, and holds the push on the cart until the next sample. */
static orr_status sample(orr_sim *sim) {
    static const char *const sensors[] = {"track.s", "track.v", "hinge.phi", "hinge.w"};
    static const double gains[] = {12, 14, -75, -15};
    double push = 0;
    for (int i = 0; i < 4; i++) {
        double reading = 0;
        orr_status status = orr_get(sim, sensors[i], &reading, 1);
        if (status != ORR_OK) {
            return status;
        }
        push += gains[i] * reading;
    }
    return orr_set(sim, "track.f", &push, 1);
}

int main(int count, char **arguments) {
    orr_sim sim;
    double strength = 0.5, tilt = 0, peak = 0;
    orr_status status = orr_open(&sim);
    status = status ? status : orr_load_file(&sim, count > 1 ? arguments[1] : "cart_pole.lua");
    status = status ? status : orr_supply(&sim, "wind.force_x", gust, &strength);
    status = status ? status : orr_start(&sim, "measures = { 'peak(track.s)' }");
    for (int k = 1; k <= RATE * SECONDS && status == ORR_OK; k++) {
        status = sample(&sim);
        status = status ? status : orr_advance(&sim, (double)k / RATE);
    }
    status = status ? status : orr_get(&sim, "hinge.phi", &tilt, 1);
    status = status ? status : orr_measure(&sim, "peak(track.s)", &peak);

    if (status == ORR_OK) {
        printf("After %d s the pendulum leans %.6f rad; the cart went at most %.3f m.\n", SECONDS, tilt,
               peak);
    } else {
        fprintf(stderr, "%s\n", orr_message(&sim));
    }
    orr_close(&sim);
    return status == ORR_OK ? 0 : 1;
}
