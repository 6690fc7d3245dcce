/* Inverse iteration on the Hessenberg form, as far down as the value's own block: the rest of its vector
 * is zero. */
#include <math.h>

#include "analysis/eigen.h"

/* The shift stands this far, relatively, from the value: well clear of the rounding that splits a repeated
 * one, so that each start leads to another of its vectors. */
static const double ASIDE = 1e-10, TINY = 1e-50, HUGE_ENTRY = 1e100;

enum { ITERATIONS = 3 };

static double magnitude(double complex z) {
    return fabs(creal(z)) + fabs(cimag(z));
}

static void swap(double complex *a, double complex *b) {
    double complex held = *a;
    *a = *b;
    *b = held;
}

static void factorize(const orr_eigen *eigen, int n, double complex shift) {
    for (int i = 0; i < n; i++) {
        double complex *row = eigen->factors + i * n;
        for (int j = i > 0 ? i - 1 : 0; j < n; j++) {
            row[j] = orr_row_of(eigen->hessenberg, i)[j];
        }
        row[i] -= shift;
    }
    for (int k = 0; k + 1 < n; k++) {
        double complex *row = eigen->factors + k * n, *next = row + n;
        eigen->swapped[k] = magnitude(next[k]) > magnitude(row[k]);
        for (int j = k; eigen->swapped[k] && j < n; j++) {
            swap(&row[j], &next[j]);
        }
        double complex multiplier = eigen->multipliers[k] = next[k] == 0 ? 0 : next[k] / row[k];
        for (int j = k + 1; j < n; j++) {
            next[j] -= multiplier * row[j];
        }
    }
}

static void normalize(double complex *x, int n) {
    double largest = 0;
    for (int i = 0; i < n; i++) {
        largest = fmax(largest, magnitude(x[i]));
    }
    for (int i = 0; i < n; i++) {
        x[i] /= largest;
    }
}

static void iterate(const orr_eigen *eigen, int n, double complex *x) {
    for (int k = 0; k + 1 < n; k++) {
        if (eigen->swapped[k]) {
            swap(&x[k], &x[k + 1]);
        }
        x[k + 1] -= eigen->multipliers[k] * x[k];
    }
    for (int i = n - 1; i >= 0; i--) {
        const double complex *row = eigen->factors + i * n;
        double complex rest = x[i];
        for (int j = i + 1; j < n; j++) {
            rest -= row[j] * x[j];
        }
        x[i] = rest / (magnitude(row[i]) < TINY ? TINY : row[i]);
        if (magnitude(x[i]) > HUGE_ENTRY) {
            normalize(x, n);
        }
    }
    normalize(x, n);
}

static void undo_reflections(const orr_eigen *eigen, int n, double complex *x) {
    for (int k = n - 1; k >= 0; k--) {
        const double *v = orr_row_of(eigen->reflectors, k);
        double complex along = 0;
        for (int i = k + 1; i < eigen->block_end[k]; i++) {
            along += v[i] * x[i];
        }
        for (int i = k + 1; i < eigen->block_end[k]; i++) {
            x[i] -= along * v[i];
        }
    }
}

void orr_eigen_vector(const orr_eigen *eigen, int index, double complex *vector) {
    int n = eigen->block_end[index];
    double complex *x = eigen->iterate, value = eigen->values[index];
    uint64_t seed = (uint64_t)index;
    for (int i = 0; i < eigen->hessenberg.size; i++) {
        x[i] = eigen->block_end[i] == n ? orr_scatter_next(&seed) : 0;
    }
    factorize(eigen, n, value + ASIDE * cabs(value));
    for (int k = 0; k < ITERATIONS; k++) {
        iterate(eigen, n, x);
    }
    undo_reflections(eigen, n, x);
    for (int i = 0; i < eigen->hessenberg.size; i++) {
        vector[eigen->order[i]] = x[i] * eigen->scales[i];
    }
}
