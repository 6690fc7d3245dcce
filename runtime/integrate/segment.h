/* A segment is a stretch of time that no step may straddle the ends of. Opening one also tells the stepper
 * between which times to evaluate the inputs. */
#ifndef ORR_INTEGRATE_SEGMENT_H
#define ORR_INTEGRATE_SEGMENT_H

#include "integrate/method.h"

typedef struct {
    double start, end;
    double size; /* of a fixed step, or the largest that error control may take */
    bool is_fixed, starts_with_jump;
    bool ends_at_corner, ends_with_jump;
    int64_t steps; /* fixed ones, so far */
} orr_segment;

/* Has the inputs evaluated between two times, clear of any jump at either. */
void orr_keep_inputs_within(orr_stepper *stepper, double from, double to);

/* From the present time to `to`, in fixed steps of which only the last may be shorter. */
orr_segment orr_fixed_segment(orr_stepper *stepper, double to);

/* From the present time to `to`, or to the next corner of an input if that is sooner. `last` is the segment
 * before, or all zero if the host has run since. */
orr_segment orr_smooth_segment(orr_stepper *stepper, double to, double largest_step, const orr_segment *last);

orr_step orr_segment_next_step(orr_segment *segment, const orr_stepper *stepper, orr_history history);

#endif
