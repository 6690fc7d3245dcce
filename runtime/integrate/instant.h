/* Times as people mean them: two that differ only by rounding are one instant. */
#ifndef ORR_INTEGRATE_INSTANT_H
#define ORR_INTEGRATE_INSTANT_H

#include <math.h>
#include <stdbool.h>

#define ORR_INSTANT 1e-12 /* relative */

/* Whether `a` is earlier than `b`, and not the same instant. Either may be infinite. */
static inline bool orr_is_before(double a, double b) {
    return b - a > ORR_INSTANT * (fabs(a) < fabs(b) ? fabs(a) : fabs(b));
}

/* start + offset, or the short decimal that this misses only by rounding: 0.1 + 0.2 gives 0.3. */
double orr_time_after(double start, double offset);

#endif
