/* In a run, the two ends' entries may overlap. So one loop adds to the first ends and keeps what it has
 * added, and a second takes that from the other ends. */
#include "points/springs.h"

/* Plain numbers, so that a loop over springs can give each of them a vector register. */
typedef struct {
    double x, y, z;
} triple;

typedef struct {
    double x[ORR_LONGEST_RUN], y[ORR_LONGEST_RUN], z[ORR_LONGEST_RUN];
} pulls;

/* Where a run's two ends are in any of the set's arrays. */
typedef struct {
    ptrdiff_t a, b, stride;
} ends;

ORR_INLINE ends ends_of(const orr_springs *springs, orr_spring_run run) {
    return (ends){run.a, run.b, springs->stride};
}

/* The k-th spring's second end less its first. */
ORR_INLINE triple difference(const double *array, ends at, int k) {
    const double *a = array + at.a + k, *b = array + at.b + k;
    return (triple){b[0] - a[0], b[at.stride] - a[at.stride], b[2 * at.stride] - a[2 * at.stride]};
}

ORR_INLINE double dot(triple a, triple b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

ORR_INLINE void pull_first_end(double *f, ends at, int k, triple pull, pulls *kept) {
    double *a = f + at.a + k;
    a[0] += kept->x[k] = pull.x;
    a[at.stride] += kept->y[k] = pull.y;
    a[2 * at.stride] += kept->z[k] = pull.z;
}

ORR_INLINE void pull_second_ends(double *f, ends at, int count, const pulls *kept) {
    double *b = f + at.b;
#pragma omp simd
    for (int k = 0; k < count; k++) {
        b[k] -= kept->x[k];
        b[k + at.stride] -= kept->y[k];
        b[k + 2 * at.stride] -= kept->z[k];
    }
}

/* Ends that are this many points apart share no vector, nor a store that is still under way. */
enum { FAR_APART = 32 };

ORR_INLINE void pull_both_ends(double *f, ends at, int k, triple pull) {
    double *a = f + at.a + k, *b = f + at.b + k;
    a[0] += pull.x;
    b[0] -= pull.x;
    a[at.stride] += pull.y;
    b[at.stride] -= pull.y;
    a[2 * at.stride] += pull.z;
    b[2 * at.stride] -= pull.z;
}

typedef struct {
    double inverse_length, tension_per_length;
    double stiffness; /* zero while it is slack */
} strain;

/* T = ks (L - L0) + kd dL/dt, given d and d.dd/dt. Ends that coincide give no direction, and no force. */
ORR_INLINE strain strain_of(const orr_springs *springs, int spring, triple d, bool is_damped,
                            double spreading) {
    double length = sqrt(dot(d, d)), stretch = length - springs->rest_length[spring];
    double inverse = 1 / (length > 0 ? length : 1), stiffness = springs->stiffness[spring];
    double tension = stiffness * stretch;
    if (is_damped) {
        tension += springs->damping[spring] * spreading * inverse;
    }
    bool is_slack = stretch <= springs->least_stretch;
    return (strain){inverse, is_slack ? 0 : tension * inverse, is_slack ? 0 : stiffness};
}

ORR_INLINE void add_forces(orr_springs springs, const double *x, const double *v, double *f, bool is_damped) {
    pulls kept;
    for (int r = 0; r < springs.run_count; r++) {
        orr_spring_run run = springs.runs[r];
        ends at = ends_of(&springs, run);
#pragma omp simd
        for (int k = 0; k < run.count; k++) {
            triple d = difference(x, at, k);
            double s = strain_of(&springs, run.first + k, d, is_damped, dot(d, difference(v, at, k)))
                           .tension_per_length;
            pull_first_end(f, at, k, (triple){s * d.x, s * d.y, s * d.z}, &kept);
        }
        pull_second_ends(f, at, run.count, &kept);
    }
}

static void add_force(const orr_springs *springs, const double *x, const double *v, double *f) {
    /* Two copies, so that springs with no damping read no velocities. */
    if (springs->is_damped) {
        add_forces(*springs, x, v, f, true);
    } else {
        add_forces(*springs, x, v, f, false);
    }
}

/* S = (ks - T/L) u u' + (T/L) I, and ks I where the ends coincide. */
static void linearize(const orr_springs *shared, const double *x, const double *v) {
    orr_springs springs = *shared;
    for (int r = 0; r < springs.run_count; r++) {
        orr_spring_run run = springs.runs[r];
        ends at = ends_of(&springs, run);
#pragma omp simd
        for (int k = 0; k < run.count; k++) {
            triple d = difference(x, at, k);
            strain s = strain_of(&springs, run.first + k, d, true, dot(d, difference(v, at, k)));
            springs.along[run.first + k] =
                (s.stiffness - s.tension_per_length) * s.inverse_length * s.inverse_length;
            springs.across[run.first + k] = dot(d, d) > 0 ? s.tension_per_length : s.stiffness;
        }
    }
}

/* Finding d again from the positions costs less than reading it from a cache three times their size. */
ORR_INLINE triple change_of_pull(const double *x, const double *dx, ends at, int k, double along,
                                 double across) {
    triple d = difference(x, at, k), e = difference(dx, at, k);
    double s = along * dot(d, e);
    return (triple){s * d.x + across * e.x, s * d.y + across * e.y, s * d.z + across * e.z};
}

static void add_dforce(const orr_springs *springs, const double *x, double factor, const double *dx,
                       double *df) {
    pulls kept;
    for (int r = 0; r < springs->run_count; r++) {
        orr_spring_run run = springs->runs[r];
        ends at = ends_of(springs, run);
        const double *along = springs->along + run.first, *across = springs->across + run.first;
        if (run.b - run.a >= FAR_APART) {
#pragma omp simd safelen(4)
            for (int k = 0; k < run.count; k++) {
                pull_both_ends(df, at, k,
                               change_of_pull(x, dx, at, k, factor * along[k], factor * across[k]));
            }
            continue;
        }
#pragma omp simd
        for (int k = 0; k < run.count; k++) {
            pull_first_end(df, at, k, change_of_pull(x, dx, at, k, factor * along[k], factor * across[k]),
                           &kept);
        }
        pull_second_ends(df, at, run.count, &kept);
    }
}

const orr_spring_kernel ORR_KERNEL(orr_spring_kernel) = {
    .add_force = add_force,
    .linearize = linearize,
    .add_dforce = add_dforce,
};
