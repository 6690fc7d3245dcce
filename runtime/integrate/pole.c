#include "integrate/pole.h"

#include <math.h>

#include "integrate/stall.h"
#include "math/order.h"

/* In least steps: a step that is worth watching, and a rise that cannot be told from a pole. */
static const double NEAR = 1 << 20, TOO_QUICK = 128;
static const double BRIEF = 1e-10;     /* s; such a rise in any run of a second, since bdf excuses 1e-12 s */
static const double NEGLIGIBLE = 1e-4; /* of the states' size: a change that may be left unresolved */

/* A noisy record may quicken a few times by chance, but not over so wide a range of scales. */
static const double LEAST_RANGE = 32;
enum { FEW_QUICKENINGS = 4, MANY_QUICKENINGS = 6 };

static void follow(orr_rise *rise, double time, double rate) {
    if (rise->rate == 0 || rate < rise->rate) {
        *rise = (orr_rise){.time = time, .rate = rate};
    } else if (rate >= 2 * rise->rate) {
        double elapsed = time - rise->time, scale = elapsed / log(rate / rise->rate);
        orr_rise next = {.time = time, .rate = rate, .scale = scale, .first_scale = scale};
        if (scale < rise->scale) {
            next.first_scale = rise->first_scale;
            next.room = elapsed * scale / (rise->scale - scale);
            next.quickenings = rise->quickenings + 1;
        }
        *rise = next;
    }
}

static bool has_quickened(const orr_rise *rise, int times, double size) {
    return rise->quickenings >= times && rise->first_scale > LEAST_RANGE * rise->scale &&
           rise->scale * rise->rate > NEGLIGIBLE * size;
}

/* For the states from `first` up to `end`, by their mean rates over the step. Once noise is excused, one long
 * step may leap the pole. */
static bool meets_pole(orr_rise *rise, const orr_system *system, double start, const double *before,
                       int first, int end) {
    double h = system->state.time - start, change = 0, size = 0;
    for (int i = first; i < end; i++) {
        change = orr_greater(change, fabs(system->state.y[i] - before[i]));
        size = orr_greater(size, fabs(before[i]));
    }
    bool has_leapt = has_quickened(rise, MANY_QUICKENINGS, size) && h > rise->room;
    follow(rise, start + h / 2, change / h);
    double quickest = fmax(TOO_QUICK * orr_least_step(start), BRIEF * fmin(start - system->start_time, 1));
    return has_leapt || (has_quickened(rise, FEW_QUICKENINGS, size) && rise->scale < quickest);
}

orr_status orr_watch_for_pole(orr_stepper *stepper, orr_approach *approach, double start,
                              const double *before) {
    const orr_system *system = stepper->system;
    bool is_near = system->state.time - start <= NEAR * orr_least_step(start);
    if (!approach->is_near || !is_near) {
        *approach = (orr_approach){.is_near = is_near};
        return ORR_OK;
    }
    int positions = system->layout.positions, moving = positions + system->layout.velocities;
    return meets_pole(&approach->velocities, system, start, before, positions, moving) ||
                   meets_pole(&approach->auxiliaries, system, start, before, moving, system->layout.size)
               ? orr_blame_fastest(stepper)
               : ORR_OK;
}
