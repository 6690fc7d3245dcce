/* Francis's double-shift QR steps. Only the values are wanted, so a step touches only the unreduced part. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "analysis/eigen.h"

enum { MOST_STEPS = 600, STEPS_BEFORE_NEW_SHIFT = 10 };

#define H(row, column) (orr_row_of(h, row)[column])

/* Whether the subdiagonal entry of row k is rounding. Its neighbours on the subdiagonal count too, because
 * an undamped system has no diagonal. */
static bool is_negligible(orr_matrix h, int k, int last, int steps) {
    double around = fabs(H(k - 1, k - 1)) + fabs(H(k, k));
    double before = k > 1 ? fabs(H(k - 1, k - 2)) : 0, after = k < last ? fabs(H(k + 1, k)) : 0;
    bool is_stuck = steps > 3 * STEPS_BEFORE_NEW_SHIFT;
    around += is_stuck ? (before + after) * steps : fmin(before, after);
    return fabs(H(k, k - 1)) <= DBL_EPSILON * around;
}

/* The roots of the 2 by 2 block at row k. The smaller of two real ones is found without cancelling. */
static void solve_pair(orr_matrix h, int k, double complex *values) {
    double a = H(k, k), d = H(k + 1, k + 1), product = H(k, k + 1) * H(k + 1, k);
    double half = (a - d) / 2, discriminant = half * half + product;
    if (discriminant < 0) {
        values[k] = (a + d) / 2 + sqrt(-discriminant) * I;
        values[k + 1] = conj(values[k]);
        return;
    }
    double far = half + copysign(sqrt(discriminant), half);
    values[k] = far == 0 ? a : a + product / far;
    values[k + 1] = far == 0 ? d : d - product / far;
}

/* The first column of (H - s)(H - t), for the roots s and t of the last 2 by 2 block. A cycle is broken by
 * a made-up block. Differences are taken first, or a cluster of roots would lose all its digits. */
static void shifted_column(orr_matrix h, int first, int last, int steps, double column[3]) {
    double a = H(last - 1, last - 1), d = H(last, last), product = H(last - 1, last) * H(last, last - 1);
    if (steps % STEPS_BEFORE_NEW_SHIFT == 0) {
        double size = fabs(H(last, last - 1)) + fabs(H(last - 1, last - 2));
        a = d += 0.75 * size;
        product = -0.4375 * size * size;
    }
    double top = H(first, first), below = H(first + 1, first);
    column[0] = (top - a) * (top - d) - product + H(first, first + 1) * below;
    column[1] = below * ((H(first + 1, first + 1) - d) + (top - a));
    column[2] = below * H(first + 2, first + 1);
}

/* Turns v into the reflector, of length sqrt 2, that would have left only its first entry; returns that. */
static double make_reflector(double v[3]) {
    double length = hypot(v[0], hypot(v[1], v[2]));
    if (length == 0) {
        return 0;
    }
    double pivot = -copysign(length, v[0]), scale = sqrt(length) * sqrt(length + fabs(v[0]));
    v[0] -= pivot;
    for (int i = 0; i < 3; i++) {
        v[i] /= scale;
    }
    return pivot;
}

/* Reflects rows and columns k to k + 2. At the last row v[2] is zero, and `spare` stands in for the third. */
static void reflect(orr_matrix h, int first, int last, int k, const double v[3], double *spare) {
    const double x = v[0], y = v[1], z = v[2];
    double *a = orr_row_of(h, k), *b = orr_row_of(h, k + 1),
           *c = k + 2 <= last ? orr_row_of(h, k + 2) : spare;
#pragma omp simd
    for (int j = k; j <= last; j++) {
        double along = x * a[j] + y * b[j] + z * c[j];
        a[j] -= along * x;
        b[j] -= along * y;
        c[j] -= along * z;
    }
    for (int i = first; i <= last && i <= k + 3; i++) {
        double *row = orr_row_of(h, i) + k, *third = k + 2 <= last ? row + 2 : spare;
        double along = x * row[0] + y * row[1] + z * *third;
        row[0] -= along * x;
        row[1] -= along * y;
        *third -= along * z;
    }
}

/* Makes a bulge at the top with the shifts, and chases it off the bottom. */
static void francis_step(orr_matrix h, int first, int last, int steps, double *spare) {
    double v[3];
    shifted_column(h, first, last, steps, v);
    make_reflector(v);
    reflect(h, first, last, first, v, spare);
    for (int k = first + 1; k < last; k++) {
        v[2] = 0;
        for (int i = 0; i < 3 && k + i <= last; i++) {
            v[i] = H(k + i, k - 1);
            H(k + i, k - 1) = 0;
        }
        H(k, k - 1) = make_reflector(v);
        reflect(h, first, last, k, v, spare);
    }
}

static orr_status find_values(const orr_eigen *eigen, orr_matrix h, double *spare) {
    for (int last = h.size - 1, steps = 0; last >= 0;) {
        int first = last;
        while (first > 0 && !is_negligible(h, first, last, steps)) {
            first--;
        }
        if (first > 0) {
            H(first, first - 1) = 0;
        }
        if (first + 1 < last) {
            if (++steps > MOST_STEPS) {
                return orr_fail(eigen->system, ORR_NONE, "the search for the modes does not converge");
            }
            ORR_TRY(eigen->analysis->poll(eigen->system));
            francis_step(h, first, last, steps, spare);
            continue;
        }
        if (first == last) {
            eigen->values[last] = H(last, last);
        } else {
            solve_pair(h, first, eigen->values);
        }
        last = first - 1;
        steps = 0;
    }
    return ORR_OK;
}

orr_status orr_eigen_solve(orr_eigen *eigen) {
    orr_pool *pool = eigen->analysis->pool;
    int n = eigen->hessenberg.size;
    orr_matrix h = {n, ORR_NEW(pool, n * n, double)};
    double *spare = ORR_NEW(pool, n, double);
    eigen->values = ORR_NEW(pool, n, double complex);
    eigen->factors = ORR_NEW(pool, n * n, double complex);
    eigen->multipliers = ORR_NEW(pool, n, double complex);
    eigen->iterate = ORR_NEW(pool, n, double complex);
    eigen->swapped = ORR_NEW(pool, n, bool);
    if (orr_pool_failed(pool)) {
        return ORR_NO_MEMORY;
    }
    memcpy(h.entries, eigen->hessenberg.entries, (size_t)n * (size_t)n * sizeof(double));
    return find_values(eigen, h, spare);
}
