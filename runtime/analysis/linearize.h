/* The system's first-order equations about the last good state, by differences. */
#ifndef ORR_ANALYSIS_LINEARIZE_H
#define ORR_ANALYSIS_LINEARIZE_H

#include "analysis/probe.h"

/* x' = A x, where x holds the displacement of each freedom, then each auxiliary state, then the velocity
 * of each freedom. */
typedef struct {
    int freedoms, displacements; /* the second counts the auxiliary states too */
    int *entries;                /* of a motion, for each of x */
    orr_matrix a;
    orr_matrix errors; /* an estimate for each entry of A */
} orr_linear;

orr_status orr_linearize(orr_probe *probe, orr_linear *linear);

#endif
