/* A force or a rate that grows without bound has no motion beyond it. Error control alone cannot refuse one,
 * since it must let the least step hold a jump, and excuse the rounding of the time. A pole shows in the
 * approach: each doubling of the rates takes less time than the last, down to what the clock can tell. */
#ifndef ORR_INTEGRATE_POLE_H
#define ORR_INTEGRATE_POLE_H

#include "integrate/method.h"

/* Of the largest rate among the states of one kind. */
typedef struct {
    double time, rate;  /* at its last doubling, or where it last fell */
    double scale;       /* s; the time that it then took to grow by e, or 0 */
    double first_scale; /* before it began to quicken */
    double room;        /* s; from `time` to where the scale would reach 0 */
    int quickenings;    /* doublings in a row that were quicker than the one before */
} orr_rise;

typedef struct {
    orr_rise velocities, auxiliaries;
    bool is_near; /* the steps are short enough for the next one to be watched */
} orr_approach;

/* Takes in the step from `start` to the last good state. `before` is the state at its start, and is read only
 * if the approach is near. ORR_RETRY, naming a component, if the run must not go on. */
orr_status orr_watch_for_pole(orr_stepper *stepper, orr_approach *approach, double start,
                              const double *before);

#endif
