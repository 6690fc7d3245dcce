/* The inverse of a tree's mass matrix, without the zeros on either side of its band. Along parallel slides a
 * joint's effort moves only its neighbours, so a product with it then costs O(n). */
#ifndef ORR_EVALUATE_MOBILITY_H
#define ORR_EVALUATE_MOBILITY_H

#include "math/lanes.h"
#include "state/system.h"

/* Of four rows: their columns from `first` up to `end`, which lie from `place` on among the entries. */
typedef struct {
    int first, end, place;
} orr_band;

typedef struct {
    int count, blocks; /* of the velocities, and of the lanes that hold them */
    orr_band *bands;
    orr_lanes *entries;
    int entry_count;
    double *diagonal;
    double *work;
} orr_mobility;

/* The pool says whether there was memory. */
orr_mobility orr_mobility_new(orr_system *system);

/* Forms it at the visited point, in O(n^2). It gives up once `entry_count` has passed `most_entries`. */
orr_status orr_mobility_form(orr_mobility *mobility, orr_system *system, int most_entries);

/* `sum` plus one block of the product with `forces`. */
ORR_INLINE orr_lanes orr_mobility_apply(const orr_mobility *mobility, int block, const double *forces,
                                        orr_lanes sum) {
    const orr_band band = mobility->bands[block];
    const orr_lanes *entry = mobility->entries + band.place;
    for (int j = band.first; j < band.end; j++) {
        sum += *entry++ * forces[j];
    }
    return sum;
}

/* The largest row sum of the magnitudes in its product with a diagonal matrix. */
double orr_mobility_norm(const orr_mobility *mobility, const double *diagonal);

#endif
