/* Taylor's series of an affine model's motion, summed until the rest is well below the tolerance. It needs an
 * evaluation only when a mode changes, where the Runge-Kutta pairs need six or twelve for each sample. */
#ifndef ORR_INTEGRATE_METHODS_TAYLOR_H
#define ORR_INTEGRATE_METHODS_TAYLOR_H

#include "evaluate/affine.h"
#include "integrate/method.h"

enum { ORR_MOST_TERMS = 32 };

/* With x = (t - start) / h, the positions are the sum of terms[k] x^k. Each vector takes `blocks` lanes. */
typedef struct {
    const orr_affine *model;
    double start, h;
    int count; /* of the terms */
    orr_lanes *terms;
    orr_lanes *velocities;         /* at the start, as terms[1] / h is only to rounding */
    orr_lanes *end;                /* the positions, and then the velocities */
    orr_lanes *overshoots;         /* of those, as a method gives them */
    orr_lanes *low, *high, *sizes; /* while it coasts: their corridor, and their largest magnitudes */
} orr_taylor_step;

typedef struct {
    /* Forms the series from `end`, with the tables' pieces that hold the time `within`, and moves `end` on.
     * Writes that to y too, and returns true, if it is finite. */
    bool (*advance)(const orr_taylor_step *step, const orr_system *system, double within, double *y);

    /* Whether the step has kept inside the corridor. If so, its end counts towards the sizes. */
    bool (*is_inside)(const orr_taylor_step *step);

    /* Moves `end` and y back to the step's start. */
    void (*take_back)(const orr_taylor_step *step, double *y);

    /* Sums the series at x. */
    void (*sum)(const orr_taylor_step *step, double x, double *y);
} orr_taylor_kernel;

ORR_DECLARE_KERNEL(orr_taylor_kernel, orr_taylor_kernel);

/* It takes only a step that it has just been offered. */
extern const orr_method orr_taylor_method;

/* Offers a step of a model that is affine. It is taken unless rk would be cheaper. */
orr_status orr_taylor_offer(orr_stepper *stepper, void *self, const orr_step *step, bool *takes);

/* The last step's cost in evaluations, if its segment is so long that an implicit method may be cheaper.
 * Otherwise 0. */
double orr_taylor_long_cost(const void *self);

#endif
