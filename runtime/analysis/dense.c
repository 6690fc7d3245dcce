#include "analysis/dense.h"

#include <math.h>

double orr_largest(const double *x, int count) {
    double largest = 0;
    for (int i = 0; i < count; i++) {
        largest = fabs(x[i]) > largest || isnan(x[i]) ? fabs(x[i]) : largest;
    }
    return largest;
}

/* The top 53 bits of a linear congruential generator. */
double orr_scatter_next(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)(*seed >> 11) * 0x1p-52 - 1;
}

static void swap(double *a, double *b) {
    double held = *a;
    *a = *b;
    *b = held;
}

bool orr_lu_factorize(orr_matrix matrix, int *swaps) {
    int n = matrix.size;
    for (int k = 0; k < n; k++) {
        int best = k;
        for (int i = k + 1; i < n; i++) {
            best = fabs(orr_row_of(matrix, i)[k]) > fabs(orr_row_of(matrix, best)[k]) ? i : best;
        }
        swaps[k] = best;
        double *pivot_row = orr_row_of(matrix, k);
        for (int j = 0; best != k && j < n; j++) {
            swap(&pivot_row[j], &orr_row_of(matrix, best)[j]);
        }
        if (pivot_row[k] == 0) {
            return false;
        }
        for (int i = k + 1; i < n; i++) {
            double *row = orr_row_of(matrix, i);
            if (row[k] != 0) {
                row[k] /= pivot_row[k];
                orr_accumulate(row + k + 1, -row[k], pivot_row + k + 1, n - k - 1);
            }
        }
    }
    return true;
}

void orr_lu_solve(orr_matrix factors, const int *swaps, double *x) {
    int n = factors.size;
    for (int i = 0; i < n; i++) {
        swap(&x[i], &x[swaps[i]]);
        x[i] -= orr_inner(orr_row_of(factors, i), x, i);
    }
    for (int i = n - 1; i >= 0; i--) {
        const double *row = orr_row_of(factors, i);
        x[i] = (x[i] - orr_inner(row + i + 1, x + i + 1, n - i - 1)) / row[i];
    }
}
