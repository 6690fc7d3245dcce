#include "points/motion.h"

#include <string.h>

#include "points/bodies.h"

/* The leading coordinates whose velocity is their rate: all but a quaternion. */
static int plain_width(const orr_point_set *set) {
    return set->template == ORR_RIGID3 ? set->dimensions : set->width;
}

static void accelerate(const orr_system *system, const orr_point_set *set, double *accelerations) {
    double *y = system->now.y, *a = accelerations + set->first_velocity;
    for (int c = 0; c < orr_uncoupled_width(set); c++) {
        int first = orr_slot(set, 0, c);
        orr_arrays(system->avx2)
            ->accelerate(set->count, a + first, set->has_loads ? set->loads + first : NULL, &set->weights[c],
                         set->shared_load[c], orr_gravity_along(system, set, c));
    }
    if (set->tumbles) {
        orr_bodies_accelerate(set, orr_set_positions(set, y), orr_set_velocities(system, set, y), a);
    }
    orr_set_clear_held(set, accelerations);
}

void orr_points_accelerate(const orr_system *system, double *a) {
    ORR_EACH_SET(set, system) {
        accelerate(system, set, a);
    }
}

void orr_points_rates(const orr_system *system, double *rates) {
    ORR_EACH_SET(set, system) {
        const double *v = orr_set_velocities(system, set, system->now.y);
        double *x_rates = orr_set_positions(set, rates);
        memcpy(x_rates, v, sizeof *v * set->count * plain_width(set));
        if (set->template == ORR_RIGID3) {
            orr_bodies_turn_rates(set, orr_set_positions(set, system->now.y), v, x_rates);
        }
        accelerate(system, set, orr_velocities(system, rates));
    }
}

void orr_points_retract(const orr_system *system, double *y, const double *v, double h) {
    ORR_EACH_SET(set, system) {
        double *x = orr_set_positions(set, y);
        orr_arrays(system->avx2)->add_scaled(set->count * plain_width(set), x, v + set->first_velocity, h);
        if (set->template == ORR_RIGID3) {
            orr_bodies_turn(set, x, v + set->first_velocity, h);
        }
    }
}

void orr_points_momentum(const orr_system *system, double factor, const double *v, double *momentum) {
    ORR_EACH_SET(set, system) {
        for (int c = 0; c < orr_uncoupled_width(set); c++) {
            int first = set->first_velocity + orr_slot(set, 0, c);
            orr_arrays(system->avx2)
                ->weigh(set->count, momentum + first, v + first, &set->weights[c], factor);
        }
        for (int i = 0; set->tumbles && i < set->count; i++) {
            orr_vec3 w = orr_scale(orr_body_spin(set, v + set->first_velocity, i), factor);
            orr_vec3 spin = orr_body_momentum(set, orr_set_positions(set, system->now.y), i, w);
            orr_scatter(set, momentum + set->first_velocity, i, ORR_TURN, 3, spin.e);
        }
        orr_set_clear_held(set, momentum);
    }
}

double orr_points_mean_mass(const orr_system *system) {
    double mass = 0, count = 0;
    ORR_EACH_SET(set, system) {
        mass += set->weights[0].mean * set->count;
        count += set->count;
    }
    return mass / count;
}

/* Whether all of a set's points have one acceleration, which then needs no array. */
static bool moves_alike(const orr_point_set *set) {
    return set->template != ORR_RIGID3 && !set->has_loads && !set->masses && set->held_count == 0;
}

static double shared_acceleration(const orr_system *system, const orr_point_set *set, int coordinate) {
    return orr_gravity_along(system, set, coordinate) +
           set->shared_load[coordinate] / set->weights[coordinate].mean;
}

/* Readies a set for `advance`, and returns the sum of its squared accelerations, or of one point's. */
static double prepare(const orr_system *system, const orr_point_set *set, double *accelerations) {
    if (moves_alike(set)) {
        double sum = 0;
        for (int c = 0; c < set->width; c++) {
            sum += pow(shared_acceleration(system, set, c), 2);
        }
        return sum;
    }
    const double *a = accelerations + set->first_velocity;
    accelerate(system, set, accelerations);
    return orr_arrays(system->avx2)->dot(set->count * set->width, a, a);
}

/* A large set goes at the speed of memory. So every other step takes its pieces in reverse, and starts with
 * those that the last one left in the cache. */
static void advance_alike(const orr_system *system, const orr_point_set *set, double h) {
    enum { PIECE = 1 << 15 };
    double *x = orr_set_positions(set, system->now.y), *v = orr_set_velocities(system, set, system->now.y);
    int pieces = (set->count + PIECE - 1) / PIECE, all = pieces * set->width;
    for (int k = 0; k < all; k++) {
        int piece = system->points->is_reversed ? all - 1 - k : k;
        int c = piece / pieces, point = piece % pieces * PIECE, first = orr_slot(set, point, c);
        orr_arrays(system->avx2)
            ->advance_alike(set->count - point < PIECE ? set->count - point : PIECE, x + first, v + first,
                            shared_acceleration(system, set, c), h);
    }
}

static void advance(const orr_system *system, const orr_point_set *set, const double *accelerations,
                    double h) {
    const orr_array_kernel *arrays = orr_arrays(system->avx2);
    double *x = orr_set_positions(set, system->now.y), *v = orr_set_velocities(system, set, system->now.y);
    const double *a = accelerations + set->first_velocity;
    int plain = set->count * plain_width(set);
    arrays->advance(plain, x, v, a, h);
    if (set->template == ORR_RIGID3) {
        arrays->add_scaled(3 * set->count, v + plain, a + plain, h);
        orr_bodies_turn(set, x, v, h);
    }
}

int orr_points_advance(const orr_system *system, double h, double limit, double *scratch) {
    ORR_EACH_SET(set, system) {
        if (!(prepare(system, set, scratch) < limit * limit)) {
            return set->owner;
        }
    }
    ORR_EACH_SET(set, system) {
        if (moves_alike(set)) {
            advance_alike(system, set, h);
        } else {
            advance(system, set, scratch, h);
        }
    }
    system->points->is_reversed = !system->points->is_reversed;
    return ORR_NONE;
}
