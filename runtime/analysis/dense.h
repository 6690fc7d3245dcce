/* Dense square matrices, stored by rows. */
#ifndef ORR_ANALYSIS_DENSE_H
#define ORR_ANALYSIS_DENSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "math/lists.h"

typedef struct {
    int size;
    double *entries;
} orr_matrix;

static inline double *orr_row_of(orr_matrix matrix, int row) {
    return matrix.entries + (size_t)row * (size_t)matrix.size;
}

/* Gaussian elimination in place, with the row swaps noted. False if the matrix is singular. */
bool orr_lu_factorize(orr_matrix matrix, int *swaps);
void orr_lu_solve(orr_matrix factors, const int *swaps, double *x);

/* The largest magnitude, or NaN if there is one. */
double orr_largest(const double *x, int count);

/* The next of a fixed sequence that is spread evenly over [-1, 1). */
double orr_scatter_next(uint64_t *seed);

#endif
