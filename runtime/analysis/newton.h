/* Solves (shift - J) step = residual, where J is how the rates of a motion change with its displacements,
 * at rest. The mechanism and the auxiliary states have a dense matrix, found by differences. The point sets
 * have none: they are eliminated by conjugate gradients, through their fields' own stiffness. */
#ifndef ORR_ANALYSIS_NEWTON_H
#define ORR_ANALYSIS_NEWTON_H

#include "analysis/probe.h"

typedef struct {
    orr_probe *probe;
    double *y;    /* the state at which J is taken */
    double shift; /* 1/s^2 for a position, 1/s for an auxiliary state */

    orr_matrix matrix;
    int *swaps;
    double *reduced, *power;             /* over the matrix's rows */
    double *column, *response, *behind;  /* motions */
    double *remainder, *search, *pushed; /* motions, for conjugate gradients */
} orr_newton;

orr_status orr_newton_open(orr_newton *newton, orr_probe *probe);

/* ORR_RETRY if the shift is too small for a solution, or if the sets would buckle faster than it. */
orr_status orr_newton_solve(orr_newton *newton, double *y, double shift, const double *residual,
                            double *step);

/* Whether the last step heads for a hilltop: its residual drives a motion that grows faster than the shift,
 * so that the step has the wrong sign. */
bool orr_newton_climbs(const orr_newton *newton, const double *residual);

#endif
