#include "math/row_basis.h"

#include <math.h>
#include <string.h>

static double *weights_of(const orr_row_basis *basis, int row) {
    return basis->weights + (size_t)row * (size_t)basis->columns;
}

void orr_basis_begin(orr_row_basis *basis) {
    basis->rank = 0;
    basis->least_pivot = INFINITY;
    for (int i = 0; i < basis->rows; i++) {
        basis->order[i] = i;
    }
}

/* Makes the row at `place` in the order the next basis vector, and takes it out of all later rows. */
static void choose(orr_row_basis *basis, int place, double length) {
    int k = basis->rank++, chosen = basis->order[place];
    basis->order[place] = basis->order[k];
    basis->order[k] = chosen;
    basis->least_pivot = fmin(basis->least_pivot, length);

    double *vector = orr_basis_row(basis, chosen), scale = 1 / length;
    for (int j = 0; j < basis->columns; j++) {
        vector[j] *= scale;
    }
    weights_of(basis, chosen)[k] = length;
    for (int i = k + 1; i < basis->rows; i++) {
        double *row = orr_basis_row(basis, basis->order[i]);
        double weight = weights_of(basis, basis->order[i])[k] = orr_inner(row, vector, basis->columns);
        if (weight != 0) {
            orr_accumulate(row, -weight, vector, basis->columns);
        }
    }
}

void orr_basis_extend(orr_row_basis *basis, int candidates, int most, double threshold) {
    while (basis->rank < most && basis->rank < basis->columns) {
        int best = -1;
        double longest = threshold * threshold;
        for (int i = basis->rank; i < candidates; i++) {
            const double *row = orr_basis_row(basis, basis->order[i]);
            double square = orr_inner(row, row, basis->columns);
            if (square > longest) {
                best = i;
                longest = square;
            }
        }
        if (best < 0) {
            return;
        }
        choose(basis, best, sqrt(longest));
    }
}

void orr_basis_solve(const orr_row_basis *basis, double *residual, double damping, double *x) {
    memset(x, 0, (size_t)basis->columns * sizeof *x);
    for (int k = 0; k < basis->rank; k++) {
        int chosen = basis->order[k];
        double pivot = weights_of(basis, chosen)[k];
        double amount = -residual[chosen] * (pivot > damping ? 1 / pivot : pivot / (damping * damping));
        orr_accumulate(x, amount, orr_basis_row(basis, chosen), basis->columns);
        for (int i = k; i < basis->rows; i++) {
            residual[basis->order[i]] += amount * weights_of(basis, basis->order[i])[k];
        }
    }
}

void orr_basis_reject(const orr_row_basis *basis, double *x) {
    for (int k = 0; k < basis->rank; k++) {
        const double *vector = orr_basis_row(basis, basis->order[k]);
        orr_accumulate(x, -orr_inner(x, vector, basis->columns), vector, basis->columns);
    }
}
