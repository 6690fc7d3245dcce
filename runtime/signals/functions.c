#include "signals/functions.h"

#include <stddef.h>
#include <string.h>

static const double PI = 3.14159265358979323846;
static const orr_jet ZERO = {0, 0, 0}, ONE = {1, 0, 0};

static orr_jet sin_of(orr_jet x) {
    double s = sin(x.value);
    return orr_jet_moves(x) ? orr_jet_chain(x, s, cos(x.value), -s) : orr_jet_constant(s);
}

static orr_jet cos_of(orr_jet x) {
    double c = cos(x.value);
    return orr_jet_moves(x) ? orr_jet_chain(x, c, -sin(x.value), -c) : orr_jet_constant(c);
}

static orr_jet log_of(orr_jet x) {
    return orr_jet_chain(x, log(x.value), 1 / x.value, -1 / (x.value * x.value));
}

static orr_jet abs_of(orr_jet x) {
    return orr_jet_chain(x, fabs(x.value), orr_jet_sign(x), 0);
}

static orr_jet positive_part(orr_jet x) {
    return orr_jet_sign(x) > 0 || isnan(x.value) ? x : ZERO;
}

static orr_jet power_of(orr_jet base, orr_jet exponent) {
    double x = base.value, n = exponent.value, f = n == 2 ? x * x : pow(x, n);
    if (orr_jet_moves(exponent)) {
        return orr_jet_chain(orr_jet_mul(exponent, log_of(base)), f, f, f);
    }
    if (!orr_jet_moves(base) || n == 0) {
        return orr_jet_constant(f);
    }
    return orr_jet_chain(base, f, n * pow(x, n - 1), n == 1 ? 0 : n * (n - 1) * pow(x, n - 2));
}

/* Operators and elementary functions */

static orr_jet add(orr_arguments in) {
    return orr_jet_add(in.at[0], in.at[1]);
}

static orr_jet subtract(orr_arguments in) {
    return orr_jet_sub(in.at[0], in.at[1]);
}

static orr_jet multiply(orr_arguments in) {
    return orr_jet_mul(in.at[0], in.at[1]);
}

static orr_jet divide(orr_arguments in) {
    return orr_jet_div(in.at[0], in.at[1]);
}

static orr_jet power(orr_arguments in) {
    return power_of(in.at[0], in.at[1]);
}

static orr_jet square_root(orr_arguments in) {
    double x = in.at[0].value, f = sqrt(x);
    return orr_jet_chain(in.at[0], f, 0.5 / f, -0.25 / (f * x));
}

static orr_jet exponential(orr_arguments in) {
    double f = exp(in.at[0].value);
    return orr_jet_chain(in.at[0], f, f, f);
}

static orr_jet logarithm(orr_arguments in) {
    return log_of(in.at[0]);
}

static orr_jet logarithm10(orr_arguments in) {
    double x = in.at[0].value, df = 1 / (x * log(10));
    return orr_jet_chain(in.at[0], log10(x), df, -df / x);
}

static orr_jet sine(orr_arguments in) {
    return sin_of(in.at[0]);
}

static orr_jet cosine(orr_arguments in) {
    return cos_of(in.at[0]);
}

static orr_jet tangent(orr_arguments in) {
    double f = tan(in.at[0].value), df = 1 + f * f;
    return orr_jet_chain(in.at[0], f, df, 2 * f * df);
}

static orr_jet arcsine(orr_arguments in) {
    double x = in.at[0].value, df = 1 / sqrt(1 - x * x);
    return orr_jet_chain(in.at[0], asin(x), df, x * df * df * df);
}

static orr_jet arccosine(orr_arguments in) {
    double x = in.at[0].value, df = -1 / sqrt(1 - x * x);
    return orr_jet_chain(in.at[0], acos(x), df, x * df * df * df);
}

static orr_jet arctangent(orr_arguments in) {
    double x = in.at[0].value, df = 1 / (1 + x * x);
    return orr_jet_chain(in.at[0], atan(x), df, -2 * x * df * df);
}

static orr_jet arctangent2(orr_arguments in) {
    orr_jet y = in.at[0], x = in.at[1], angle = orr_jet_constant(atan2(y.value, x.value));
    if (orr_jet_moves(x) || orr_jet_moves(y)) {
        double squared = x.value * x.value + y.value * y.value;
        double squared_rate = 2 * (x.value * x.first + y.value * y.first);
        angle.first = (x.value * y.first - y.value * x.first) / squared;
        angle.second = (x.value * y.second - y.value * x.second - angle.first * squared_rate) / squared;
    }
    return angle;
}

static orr_jet hyperbolic_sine(orr_arguments in) {
    double f = sinh(in.at[0].value);
    return orr_jet_chain(in.at[0], f, sqrt(1 + f * f), f);
}

static orr_jet hyperbolic_cosine(orr_arguments in) {
    double f = cosh(in.at[0].value);
    return orr_jet_chain(in.at[0], f, sinh(in.at[0].value), f);
}

static orr_jet hyperbolic_tangent(orr_arguments in) {
    double f = tanh(in.at[0].value), df = 1 - f * f;
    return orr_jet_chain(in.at[0], f, df, -2 * f * df);
}

/* Fortran's intrinsics */

static orr_jet absolute(orr_arguments in) {
    return abs_of(in.at[0]);
}

static orr_jet minimum(orr_arguments in) {
    return in.at[orr_jet_sign(orr_jet_sub(in.at[0], in.at[1])) > 0];
}

static orr_jet maximum(orr_arguments in) {
    return in.at[orr_jet_sign(orr_jet_sub(in.at[0], in.at[1])) < 0];
}

static orr_jet with_sign(orr_arguments in) {
    return orr_jet_scale(abs_of(in.at[0]), orr_jet_sign(in.at[1]) < 0 ? -1 : 1);
}

static orr_jet excess(orr_arguments in) {
    return positive_part(subtract(in));
}

/* These three jump, so a driver is refused them unless their arguments stand still. */
static orr_jet modulo(orr_arguments in) {
    return orr_jet_constant(fmod(in.at[0].value, in.at[1].value));
}

static orr_jet truncated(orr_arguments in) {
    return orr_jet_constant(trunc(in.at[0].value));
}

static orr_jet rounded(orr_arguments in) {
    return orr_jet_constant(round(in.at[0].value));
}

/* Steps and contact */

/* (x - x0) / (x1 - x0), clamped to [0, 1]. With no width, it is 1 from x0 on. */
static orr_jet progress(orr_jet x, orr_jet x0, orr_jet x1) {
    if (x0.value == x1.value) {
        return x.value < x0.value ? ZERO : ONE;
    }
    orr_jet u = orr_jet_div(orr_jet_sub(x, x0), orr_jet_sub(x1, x0));
    return orr_jet_sign(orr_jet_sub(u, ONE)) > 0 ? ONE : positive_part(u);
}

static orr_jet cubic_rise(orr_jet u) {
    double x = u.value;
    return orr_jet_chain(u, x * x * (3 - 2 * x), 6 * x * (1 - x), 6 - 12 * x);
}

static orr_jet quintic_rise(orr_jet u) {
    double x = u.value, bump = x * (1 - x);
    return orr_jet_chain(u, x * x * x * (10 - 15 * x + 6 * x * x), 30 * bump * bump, 60 * bump * (1 - 2 * x));
}

static orr_jet haversine_rise(orr_jet u) {
    return orr_jet_scale(orr_jet_sub(ONE, cos_of(orr_jet_scale(u, PI))), 0.5);
}

/* (x, x0, h0, x1, h1) */
static orr_jet transition(orr_arguments in, orr_jet (*rise)(orr_jet)) {
    orr_jet h0 = in.at[2], h1 = in.at[4], share = rise(progress(in.at[0], in.at[1], in.at[3]));
    return orr_jet_add(orr_jet_mul(h0, orr_jet_sub(ONE, share)), orr_jet_mul(h1, share));
}

static orr_jet step(orr_arguments in) {
    return transition(in, cubic_rise);
}

static orr_jet step5(orr_arguments in) {
    return transition(in, quintic_rise);
}

static orr_jet haversine(orr_arguments in) {
    return transition(in, haversine_rise);
}

/* The push of a stop that is `depth` in and closing at `speed`; `law` is (k, e, c, d). */
static orr_jet contact(orr_jet depth, orr_jet speed, const orr_jet *law) {
    if (depth.value <= 0) {
        return ZERO;
    }
    orr_jet damping = orr_jet_mul(law[2], cubic_rise(progress(depth, ZERO, law[3])));
    orr_jet spring = orr_jet_mul(law[0], power_of(depth, law[1]));
    return positive_part(orr_jet_add(spring, orr_jet_mul(speed, damping)));
}

/* (x, v, x1, k, e, c, d) */
static orr_jet impact(orr_arguments in) {
    return contact(orr_jet_sub(in.at[2], in.at[0]), orr_jet_scale(in.at[1], -1), in.at + 3);
}

/* (x, v, x1, x2, k, e, c, d) */
static orr_jet bistop(orr_arguments in) {
    orr_jet x = in.at[0], v = in.at[1];
    return orr_jet_sub(contact(orr_jet_sub(in.at[2], x), orr_jet_scale(v, -1), in.at + 4),
                       contact(orr_jet_sub(x, in.at[3]), v, in.at + 4));
}

/* Series and waves. The first two arguments of all but the sweep are x and x0. */

static orr_jet polynomial(orr_arguments in) {
    orr_jet x = subtract(in), sum = in.at[in.count - 1];
    for (int j = in.count - 2; j >= 2; j--) {
        sum = orr_jet_add(in.at[j], orr_jet_mul(x, sum));
    }
    return sum;
}

/* Clenshaw's recurrence: b_j = a_j + 2 x b_(j+1) - b_(j+2), and the sum is a_0 + x b_1 - b_2. */
static orr_jet chebyshev(orr_arguments in) {
    orr_jet x = subtract(in), b1 = ZERO, b2 = ZERO;
    for (int j = in.count - 1; j > 2; j--) {
        orr_jet b0 = orr_jet_add(in.at[j], orr_jet_sub(orr_jet_scale(orr_jet_mul(x, b1), 2), b2));
        b2 = b1;
        b1 = b0;
    }
    return orr_jet_add(in.at[2], orr_jet_sub(orr_jet_mul(x, b1), b2));
}

/* (x, x0, a, w, phi, b) */
static orr_jet harmonic(orr_arguments in) {
    orr_jet angle = orr_jet_sub(orr_jet_mul(in.at[3], subtract(in)), in.at[4]);
    return orr_jet_add(orr_jet_mul(in.at[2], sin_of(angle)), in.at[5]);
}

/* (x, x0, w, a0, ...) */
static orr_jet fourier(orr_arguments in, orr_jet (*wave)(orr_jet)) {
    orr_jet angle = orr_jet_mul(in.at[2], subtract(in)), sum = in.at[3];
    for (int j = 1; 3 + j < in.count; j++) {
        sum = orr_jet_add(sum, orr_jet_mul(in.at[3 + j], wave(orr_jet_scale(angle, j))));
    }
    return sum;
}

static orr_jet fourier_sine(orr_arguments in) {
    return fourier(in, sin_of);
}

static orr_jet fourier_cosine(orr_arguments in) {
    return fourier(in, cos_of);
}

/* An integral of `progress` over x. */
static orr_jet progress_integral(orr_jet x, orr_jet x0, orr_jet x1) {
    orr_jet u = progress(x, x0, x1), half_way = orr_jet_scale(orr_jet_mul(orr_jet_sub(x1, x0), u), 0.5);
    return orr_jet_mul(u, orr_jet_sub(orr_jet_sub(x, x0), half_way));
}

/* (x, a, x0, f0, x1, f1, dx) */
static orr_jet sweep(orr_arguments in) {
    orr_jet x = in.at[0], x0 = in.at[2], f0 = in.at[3], x1 = in.at[4], f1 = in.at[5];
    orr_jet ramp = orr_jet_sub(progress_integral(x, x0, x1), progress_integral(ZERO, x0, x1));
    orr_jet cycles = orr_jet_add(orr_jet_mul(f0, x), orr_jet_mul(orr_jet_sub(f1, f0), ramp));
    orr_jet amplitude = orr_jet_mul(in.at[1], quintic_rise(progress(x, ZERO, in.at[6])));
    return orr_jet_mul(amplitude, sin_of(orr_jet_scale(cycles, 2 * PI)));
}

/* clang-format off */
static const orr_function FUNCTIONS[] = {
    {"+", add}, {"-", subtract}, {"*", multiply}, {"/", divide}, {"**", power},
    {"SQRT", square_root}, {"EXP", exponential}, {"LOG", logarithm}, {"LOG10", logarithm10},
    {"SIN", sine}, {"COS", cosine}, {"TAN", tangent},
    {"ASIN", arcsine}, {"ACOS", arccosine}, {"ATAN", arctangent}, {"ATAN2", arctangent2},
    {"SINH", hyperbolic_sine}, {"COSH", hyperbolic_cosine}, {"TANH", hyperbolic_tangent},
    {"ABS", absolute}, {"MIN", minimum}, {"MAX", maximum}, {"SIGN", with_sign}, {"DIM", excess},
    {"MOD", modulo}, {"AINT", truncated}, {"ANINT", rounded},
    {"STEP", step}, {"STEP5", step5}, {"HAVSIN", haversine}, {"IMPACT", impact}, {"BISTOP", bistop},
    {"POLY", polynomial}, {"CHEBY", chebyshev}, {"SHF", harmonic},
    {"FORSIN", fourier_sine}, {"FORCOS", fourier_cosine}, {"SWEEP", sweep},
};
/* clang-format on */

const orr_function *orr_find_function(const char *name) {
    for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS; i++) {
        if (strcmp(FUNCTIONS[i].name, name) == 0) {
            return &FUNCTIONS[i];
        }
    }
    return NULL;
}
