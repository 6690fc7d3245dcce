/* The error that each state is allowed in a step, for every error-controlled method.
 *
 * It is the tolerance times the largest size that the state has reached. Two kinds of state cannot meet that,
 * however short the step: one that is being born, and one that is rounding noise. The first takes a floor
 * from the rounding of the largest state of its kind. The second shows itself by an error that does not fall
 * with the step, and is excused if rounding could account for that error. */
#ifndef ORR_INTEGRATE_ACCURACY_H
#define ORR_INTEGRATE_ACCURACY_H

#include "integrate/method.h"

orr_status orr_accuracy_open(orr_stepper *stepper);

/* Forgets the noise and, unless it `keeps_sizes`, how large the states have been. */
void orr_accuracy_reset(orr_stepper *stepper, bool keeps_sizes);

/* Takes in the last good state. */
void orr_accuracy_follow(orr_stepper *stepper);

/* For a step of size h from the last good state to y. None is 0. */
void orr_allowed_errors(const orr_stepper *stepper, double tolerance, double h, const double *y,
                        double *allowed);

/* A step that cannot be any shorter, and so holds a jump of an opaque input, may err by that jump. */
bool orr_is_least_step(const orr_stepper *stepper, double h);
void orr_allow_jumps(const orr_stepper *stepper, double h, const double *first_rates,
                     const double *last_rates, double *allowed);

/* Whether the error has hardly fallen between two attempts at one step, the second of them shorter. */
static inline bool orr_defies_order(double first_h, double first_error, double h, double error) {
    double ratio = h / first_h;
    return ratio <= 0.5 && !(error < first_error * ratio * ratio * ratio);
}

/* The first attempt at a step that error control refused. */
typedef struct {
    double h, error;
    int excuses;
} orr_refusal;

enum { ORR_MOST_EXCUSES = 12 }; /* in one step */

/* Late in time, the clock may leave no room for a shorter attempt to compare with. */
static inline bool orr_may_be_noise(const orr_refusal *first, double h, double error, bool is_last) {
    return first->excuses < ORR_MOST_EXCUSES &&
           (is_last || (first->h > 0 && orr_defies_order(first->h, first->error, h, error)));
}

/* After an excuse the comparison starts again. Otherwise it goes on from an attempt that is much shorter. */
static inline void orr_note_refusal(orr_refusal *first, double h, double error, bool is_excused) {
    if (is_excused) {
        *first = (orr_refusal){.excuses = first->excuses + 1};
    } else if (first->h == 0 || h <= first->h / 2) {
        *first = (orr_refusal){h, error, first->excuses};
    }
}

/* Noise may also hold the steps short without ever being refused twice. So now and then, as this says of an
 * attempt, a method should try a quarter of it, only to see the error fall. */
bool orr_is_review_due(orr_stepper *stepper, double error);

/* Call it if the order is defied, with the error estimate of each state and what was allowed. It takes a few
 * evaluations, and tells whether more is allowed now; if so, the longer step is worth another try. */
orr_status orr_excuse_noise(orr_stepper *stepper, double h, const double *errors, const double *allowed,
                            bool *is_excused);

#endif
