/* An orthonormal basis of a matrix's rows, by modified Gram-Schmidt with pivoting. It reveals the rank, and
 * gives the shortest solution of the independent equations. */
#ifndef ORR_MATH_ROW_BASIS_H
#define ORR_MATH_ROW_BASIS_H

#include <stddef.h>

typedef struct {
    int rows, columns;
    double *matrix;  /* rows x columns; a chosen row becomes its basis vector, the others their remainders */
    double *weights; /* rows x columns at most: each row's part along each basis vector */
    int *order;      /* a permutation of the rows; the first `rank` are the chosen ones */
    int rank;
    double least_pivot;
} orr_row_basis;

static inline double *orr_basis_row(const orr_row_basis *basis, int row) {
    return basis->matrix + (size_t)row * (size_t)basis->columns;
}

static inline double orr_inner(const double *a, const double *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

/* y += a x */
static inline void orr_accumulate(double *y, double a, const double *x, int count) {
    for (int i = 0; i < count; i++) {
        y[i] += a * x[i];
    }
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
