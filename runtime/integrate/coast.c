#include "integrate/coast.h"

#include "integrate/accuracy.h"
#include "integrate/step.h"
#include "math/order.h"

enum { MOST_STEPS = 256 }; /* at a time, so that the host gets its turn */
enum { LEAST_STEPS = 2, LONGEST_WAIT = 15 };

/* Whether the driver has nothing to do after a step but to follow the model's guards and the measures. */
static bool is_plain(const orr_run *run, const orr_segment *segment) {
    return segment->ends_at_corner && !segment->ends_with_jump && run->system->state.time == segment->end &&
           run->history == ORR_KEEP_ALL && run->flank == INFINITY && run->stepper.noise.steps_left == 0 &&
           run->watches.scan.count == 0 && run->guards[ORR_OBSERVER_GUARDS].count == 0;
}

/* Its bounds borrow room that only a step uses. */
static bool find_corridor(orr_run *run, const orr_segment *segment, double until, orr_corridor *corridor) {
    int size = run->system->layout.size;
    int unchecked = ORR_STEPS_BETWEEN_PACE_CHECKS - 1 - (int)(run->steps % ORR_STEPS_BETWEEN_PACE_CHECKS);
    *corridor = (orr_corridor){.low = run->between,
                               .high = run->slope,
                               .until = until,
                               .largest_step = orr_lesser(segment->size, run->step_bound),
                               .most_steps = unchecked < MOST_STEPS ? unchecked : MOST_STEPS};
    for (int i = 0; i < size; i++) {
        corridor->low[i] = -INFINITY;
        corridor->high[i] = INFINITY;
    }
    return orr_guards_narrow(run, &run->guards[ORR_MODEL_GUARDS], corridor) &&
           orr_measures_narrow(run, &run->measures, corridor);
}

static orr_status catch_up(orr_run *run, int steps) {
    run->steps += steps;
    orr_keep_inputs_within(&run->stepper, run->step_start, run->system->state.time);
    run->step_bound =
        ldexp(run->step_bound, 3 * steps); /* eightfold with each, as in a step of the driver's */
    orr_guards_catch_up(run, &run->guards[ORR_MODEL_GUARDS]);
    ORR_TRY(orr_measures_skip(run, &run->measures, run->system->state.time));
    orr_accuracy_follow(&run->stepper);
    return orr_run_poll_after(run, steps);
}

/* A coast that ends at once has cost a step, so the next waits longer. */
orr_status orr_coast(orr_run *run, orr_segment *segment, double to) {
    double until = orr_lesser(to, run->schedule.due);
    if (until - segment->end <= LEAST_STEPS * (segment->end - segment->start) || !is_plain(run, segment)) {
        return ORR_OK;
    }
    if (run->coast_waited++ < run->coast_wait) {
        return ORR_OK;
    }
    orr_corridor corridor;
    int steps = find_corridor(run, segment, until, &corridor)
                    ? run->method->coast(&run->stepper, run->self, &corridor)
                    : 0;
    run->coast_waited = 0;
    run->coast_wait = steps >= LEAST_STEPS             ? 0
                      : run->coast_wait < LONGEST_WAIT ? 2 * run->coast_wait + 1
                                                       : LONGEST_WAIT;
    segment->end = run->system->state.time;
    return steps > 0 ? catch_up(run, steps) : ORR_OK;
}
