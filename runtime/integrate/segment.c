#include "integrate/segment.h"

#include <float.h>

#include "integrate/instant.h"
#include "math/order.h"

/* Enough to clear the rounding in a script's own sum for the time of a jump. */
static double margin(const orr_system *system, double time, double length) {
    double elapsed = orr_greater(fabs(time - system->start_time), orr_lesser(length, 1));
    double wanted =
        DBL_EPSILON *
        orr_greater(32 * orr_lesser(orr_greater(fabs(time), elapsed), 1e4 + elapsed), 2 * fabs(time));
    return wanted < length / 4 ? wanted : length / 4;
}

void orr_keep_inputs_within(orr_stepper *stepper, double from, double to) {
    stepper->earliest = from + margin(stepper->system, from, to - from);
    stepper->latest = to - margin(stepper->system, to, to - from);
}

orr_segment orr_fixed_segment(orr_stepper *stepper, double to) {
    double now = stepper->system->state.time;
    orr_keep_inputs_within(stepper, now, to);
    return (orr_segment){.start = now, .end = to, .size = stepper->options.step, .is_fixed = true};
}

orr_segment orr_smooth_segment(orr_stepper *stepper, double to, double largest_step,
                               const orr_segment *last) {
    orr_system *system = stepper->system;
    orr_segment segment = {.start = system->state.time, .size = largest_step};

    /* Corners within the present instant are behind. */
    bool jumps = last->ends_with_jump;
    double clear = segment.start;
    double corner =
        last->ends_at_corner && last->end == clear
            ? clear
            : orr_next_corner(system, clear - orr_instant(system->start_time, clear) - DBL_MIN, &jumps);
    while (!orr_is_before(system->start_time, segment.start, corner)) {
        segment.starts_with_jump |= jumps;
        clear = corner > clear ? corner : clear;
        corner = orr_next_corner(system, corner, &jumps);
    }
    segment.ends_at_corner = orr_is_before(system->start_time, corner, to);
    segment.ends_with_jump = jumps;
    segment.end = segment.ends_at_corner ? corner : to;
    orr_keep_inputs_within(stepper, clear, corner < to ? corner : to);
    return segment;
}

orr_step orr_segment_next_step(orr_segment *segment, const orr_stepper *stepper, orr_history history) {
    if (!segment->is_fixed) {
        return (orr_step){segment->size, segment->end, history};
    }
    double end = segment->start + (double)++segment->steps * segment->size;
    double rounding = fmax(orr_instant(stepper->system->start_time, segment->start),
                           orr_instant(stepper->system->start_time, segment->end));
    if (end < segment->end - rounding) {
        return (orr_step){segment->size, end, history};
    }
    return (orr_step){end > segment->end + rounding ? segment->end - stepper->system->state.time
                                                    : segment->size,
                      segment->end, history};
}
