#include "signals/spline.h"

#include <math.h>

static double chord(const double *x, const double *y, int i) {
    return (y[i + 1] - y[i]) / (x[i + 1] - x[i]);
}

/* With a = 1/h and chord slope c on each side of a knot, equal curvature there means
 * a_l s_(i-1) + 2 (a_l + a_r) s_i + a_r s_(i+1) = 3 (a_l c_l + a_r c_r). An end lacks one side. */
void orr_natural_slopes(const double *x, const double *y, int count, double *slopes, double *scratch) {
    double left = 0, left_load = 0, upper = 0, solved = 0;
    for (int i = 0; i < count; i++) {
        double right = i + 1 < count ? 1 / (x[i + 1] - x[i]) : 0;
        double right_load = i + 1 < count ? 3 * right * chord(x, y, i) : 0;
        double pivot = 2 * (left + right) - left * upper;
        scratch[i] = upper = right / pivot;
        slopes[i] = solved = (left_load + right_load - left * solved) / pivot;
        left = right;
        left_load = right_load;
    }
    for (int i = count - 2; i >= 0; i--) {
        slopes[i] -= scratch[i] * slopes[i + 1];
    }
}

/* Past the ends, the chords' slopes go on changing as they last did. */
static double extended_chord(const double *x, const double *y, int count, int i) {
    int last = count - 2, nearest = i < 0 ? 0 : i > last ? last : i;
    double slope = chord(x, y, nearest);
    if (i == nearest || last == 0) {
        return slope;
    }
    return slope + fabs((double)(i - nearest)) * (slope - chord(x, y, i < 0 ? 1 : last - 1));
}

void orr_akima_slopes(const double *x, const double *y, int count, double *slopes) {
    for (int i = 0; i < count; i++) {
        double before = extended_chord(x, y, count, i - 1), after = extended_chord(x, y, count, i);
        double bend_before = fabs(before - extended_chord(x, y, count, i - 2));
        double bend_after = fabs(extended_chord(x, y, count, i + 1) - after);
        double bend = bend_before + bend_after;
        /* Where two straight runs meet, the weights are only rounding. */
        slopes[i] = bend > 1e-9 * (fabs(before) + fabs(after))
                        ? (bend_after * before + bend_before * after) / bend
                        : (before + after) / 2;
    }
}
