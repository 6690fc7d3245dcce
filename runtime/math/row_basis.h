/* An orthonormal basis of a matrix's rows, by modified Gram-Schmidt with pivoting. It reveals the rank, and
 * gives the shortest solution of the independent equations. Work on a row is kept to the stretch of it that
 * is not zero, since in a long train of loops each row meets only its neighbours. */
#ifndef ORR_MATH_ROW_BASIS_H
#define ORR_MATH_ROW_BASIS_H

#include <stddef.h>

#include "math/lists.h"

/* A row is zero outside the columns from `first` up to `end`. */
typedef struct {
    int first, end;
    double square; /* of its length */
} orr_row_extent;

typedef struct {
    int rows, columns;
    double *matrix;  /* rows x columns; a chosen row becomes its basis vector, the others their remainders */
    double *weights; /* rows x columns at most: each row's part along each basis vector */
    orr_row_extent *extents;
    int *order; /* a permutation of the rows; the first `rank` are the chosen ones */
    int rank;
    double least_pivot;
} orr_row_basis;

/* A basis of at most this size, in a block of orr_basis_bytes. A null block gives an empty one. */
size_t orr_basis_bytes(int rows, int columns);
orr_row_basis orr_basis_in(void *block, int rows, int columns);

static inline double *orr_basis_row(const orr_row_basis *basis, int row) {
    return basis->matrix + (size_t)row * (size_t)basis->columns;
}

/* Starts on a matrix that has been filled in, with its rows in their own order. */
void orr_basis_begin(orr_row_basis *basis);

/* Chooses among the first `candidates` of `order`, longest remainder first, until the rank reaches `most` or
 * no remainder is longer than `threshold`. */
void orr_basis_extend(orr_row_basis *basis, int candidates, int most, double threshold);

/* The shortest x that makes the chosen rows of A x + residual zero; the others' entries of `residual` become
 * what is left in them. Pivots below `damping` are given less than their due. */
void orr_basis_solve(const orr_row_basis *basis, double *residual, double damping, double *x);

/* Removes from x its part in the span of the chosen rows. */
void orr_basis_reject(const orr_row_basis *basis, double *x);

#endif
