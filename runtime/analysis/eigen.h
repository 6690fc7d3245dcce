/* Eigenvalues and eigenvectors of a real matrix (Golub and Van Loan, Matrix Computations, ch. 7).
 *
 * The matrix is put in block triangular order, so that parts which do not feed each other back are solved
 * apart and a stiff one costs the others no digits. Each block is balanced and reduced to Hessenberg form.
 * The values come from Francis's QR steps, and the vectors from inverse iteration. */
#ifndef ORR_ANALYSIS_EIGEN_H
#define ORR_ANALYSIS_EIGEN_H

#include <complex.h>

#include "analysis/analysis.h"
#include "analysis/dense.h"

typedef struct {
    orr_system *system;
    const orr_analysis *analysis;

    orr_matrix hessenberg;
    orr_matrix reflectors; /* row k clears column k; each is of length sqrt 2, or zero */
    int *order;            /* the original row of each one */
    int *block_end;        /* of the block that holds each row */
    double *scales;

    double complex *values; /* a conjugate pair is exact, and in neighbouring places */

    double complex *factors, *multipliers, *iterate; /* room for inverse iteration */
    bool *swapped;
} orr_eigen;

/* Fills in the reduced form; the first two members are the caller's. */
orr_status orr_eigen_reduce(orr_eigen *eigen, orr_matrix matrix);

/* Fills in the rest. */
orr_status orr_eigen_solve(orr_eigen *eigen);

/* The vector of one of the values. Those of a repeated value are independent, where there are such. */
void orr_eigen_vector(const orr_eigen *eigen, int index, double complex *vector);

#endif
