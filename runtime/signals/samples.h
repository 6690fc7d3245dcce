/* A sampled signal: y = scale * f(x) + offset, where x is time or another signal. A repeated x is a jump, and
 * at a jump f is the value after it. The first and last samples count as inside. */
#ifndef ORR_SIGNALS_SAMPLES_H
#define ORR_SIGNALS_SAMPLES_H

#include "signals/signal.h"

typedef enum { ORR_LINEAR, ORR_HOLD, ORR_CUBIC, ORR_AKIMA } orr_interpolation;
typedef enum { ORR_OUTSIDE_HOLD, ORR_OUTSIDE_ZERO, ORR_OUTSIDE_PERIODIC, ORR_OUTSIDE_LINEAR } orr_outside;

typedef struct {
    int count;
    double *x, *y;
    double *slopes; /* of a cubic, or null */
    orr_interpolation interpolation;
    orr_outside outside;
    double scale, offset;
    orr_signal *argument; /* null for time */

    int cursor;        /* where the last search ended */
    int joins[2];      /* how many of the value and the slope are continuous at each end */
    int highest_order; /* of the derivatives that have been asked for */

    /* The stretch between rough ends that a driver was on at a revision of the signals. */
    double stretch;
    uint64_t stretch_revision;
} orr_samples;

/* One block, with x and y to fill in. Null without memory. */
orr_samples *orr_samples_new(orr_pool *pool, int count, orr_interpolation interpolation, orr_outside outside);

/* Derives the rest from x and y. False without memory. */
bool orr_samples_prepare(orr_pool *pool, orr_samples *samples);

/* f and its derivatives along x, before the scale and offset. The switch may be null. */
orr_jet orr_samples_at(orr_samples *samples, orr_switch *place, double x);

orr_status orr_samples_run(orr_system *system, const orr_signal *signal, int order, orr_jet *result);

/* Replaces the jet x by a derivative, from 0 to 2, of y there. With the `order` of the time derivatives that
 * are wanted, it may not add up to more than 2. */
orr_status orr_samples_look_up(orr_system *system, const orr_signal *curve, int derivative, int order,
                               orr_switch *place, orr_jet *x);

/* f on the straight line from sample i to the next. */
static inline orr_jet orr_samples_chord(const orr_samples *samples, int i, double x) {
    double slope = (samples->y[i + 1] - samples->y[i]) / (samples->x[i + 1] - samples->x[i]);
    return (orr_jet){samples->y[i] + (x - samples->x[i]) * slope, slope, 0};
}

/* The sample at or before x, if it is the last one found or the next, and is well inside straight samples
 * that do not repeat; otherwise ORR_NONE. A run under a record asks for little else. */
static inline int orr_samples_near(orr_samples *samples, double x) {
    const double *knots = samples->x;
    int i = samples->cursor;
    bool is_near = i + 3 < samples->count && x >= knots[i] && x < knots[i + 2] &&
                   samples->interpolation == ORR_LINEAR && samples->outside != ORR_OUTSIDE_PERIODIC;
    return is_near ? (samples->cursor = i + (x >= knots[i + 1])) : ORR_NONE;
}

/* The first sample after x, or infinity; and whether anything that is read from it jumps there. */
double orr_samples_next(orr_samples *samples, double x, bool *jumps);
/* Likewise the last sample before x, or minus infinity. */
double orr_samples_previous(orr_samples *samples, double x, bool *jumps);

#endif
