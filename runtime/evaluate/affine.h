/* A model whose accelerations are M^-1 (K q + D u) + B s(t) + c for as long as its modes hold, where each s
 * is a table that is straight between its samples. A building under a record is one, even if it yields. */
#ifndef ORR_EVALUATE_AFFINE_H
#define ORR_EVALUATE_AFFINE_H

#include "evaluate/mobility.h"
#include "signals/signals.h"

/* Above this many velocities, M^-1 costs too much to be formed at every change of a lock. */
enum { ORR_FEW_VELOCITIES = 160 };

typedef struct {
    int count, blocks;              /* of the velocities, and of the lanes that hold them */
    orr_lanes *stiffness, *damping; /* the diagonals of K and D, as df/dq and df/du */
    orr_mobility mobility;          /* M^-1 */
    bool is_dense;               /* so much so that the tree's passes are cheaper; then nothing else is set */
    int oscillator;              /* the one velocity that can move and is sprung or damped, or ORR_NONE */
    int *tables, table_count;    /* the signals s */
    orr_lanes *gains, *constant; /* the columns of B; and c */
    bool *was_locked;            /* for each link, when M^-1 was formed */
    uint64_t derivation;         /* of the links, then */
    orr_lanes *forces;           /* work space */
    double *rates;
    double pace; /* 1/s: no eigenvalue is larger */
} orr_affine;

/* Whether the system is such a model in its present modes; and also has an input of samples, and is small if
 * it can lock. */
bool orr_is_affine(const orr_system *system);
bool orr_is_affine_under_samples(const orr_system *system);

/* Null without memory. */
orr_affine *orr_affine_new(orr_system *system);

/* Takes up the present modes at the last good state, with the inputs at `time`. `afresh` says that parameters
 * or inputs may have changed too. It adds its evaluations to the count. */
orr_status orr_affine_take(orr_affine *affine, orr_system *system, double time, bool afresh,
                           int64_t *evaluations);

/* Table k, at a time. */
static inline orr_straight orr_affine_input(const orr_affine *affine, const orr_system *system, int k,
                                            double time) {
    return orr_table_line(system, affine->tables[k], time);
}

#endif
