#include "points/bodies.h"

#include "math/rotation.h"

static orr_mat3 axes_of(const orr_point_set *set, const double *x, int body) {
    double q[4];
    orr_gather(set, x, body, ORR_TURN, 4, q);
    return orr_quaternion_matrix(q);
}

static orr_vec3 moments_of(const orr_point_set *set, int body) {
    const orr_weights *moment = &set->weights[ORR_TURN];
    return orr_vec(orr_weight(&moment[0], body), orr_weight(&moment[1], body), orr_weight(&moment[2], body));
}

orr_vec3 orr_body_momentum(const orr_point_set *set, const double *x, int body, orr_vec3 w) {
    orr_mat3 R = axes_of(set, x, body);
    return orr_apply(&R, orr_times(moments_of(set, body), orr_unapply(&R, w)));
}

void orr_bodies_accelerate(const orr_point_set *set, const double *x, const double *v, double *a) {
    for (int i = 0; i < set->count; i++) {
        orr_mat3 R = axes_of(set, x, i);
        orr_vec3 torque = orr_vec(orr_set_load(set, i, ORR_TURN), orr_set_load(set, i, ORR_TURN + 1),
                                  orr_set_load(set, i, ORR_TURN + 2));
        /* In the body's axes: I dw/dt = torque - w x I w. */
        orr_vec3 I = moments_of(set, i), w = orr_unapply(&R, orr_body_spin(set, v, i));
        orr_vec3 net = orr_sub(orr_unapply(&R, torque), orr_cross(w, orr_times(I, w)));
        orr_vec3 rate = orr_apply(&R, orr_vec(net.e[0] / I.e[0], net.e[1] / I.e[1], net.e[2] / I.e[2]));
        orr_scatter(set, a, i, ORR_TURN, 3, rate.e);
    }
}

void orr_bodies_turn_rates(const orr_point_set *set, const double *x, const double *v, double *x_rates) {
    for (int i = 0; i < set->count; i++) {
        double q[4], rate[4];
        orr_vec3 w = orr_body_spin(set, v, i);
        orr_gather(set, x, i, ORR_TURN, 4, q);
        orr_quaternion_rate(q, w.e, rate);
        orr_scatter(set, x_rates, i, ORR_TURN, 4, rate);
    }
}

void orr_bodies_turn(const orr_point_set *set, double *x, const double *v, double h) {
    for (int i = 0; i < set->count; i++) {
        double q[4];
        orr_vec3 rotation = orr_scale(orr_body_spin(set, v, i), h);
        orr_gather(set, x, i, ORR_TURN, 4, q);
        orr_quaternion_turn(q, rotation.e);
        orr_scatter(set, x, i, ORR_TURN, 4, q);
    }
}

void orr_points_normalize(const orr_system *system, double *y) {
    ORR_EACH_SET(set, system) {
        double *x = orr_set_positions(set, y);
        for (int i = 0; set->template == ORR_RIGID3 && i < set->count; i++) {
            double q[4];
            orr_gather(set, x, i, ORR_TURN, 4, q);
            orr_quaternion_normalize(q);
            orr_scatter(set, x, i, ORR_TURN, 4, q);
        }
    }
}
