/* The rotation of a Rigid3 set's bodies. Arrays start at the set's own first entry. */
#ifndef ORR_POINTS_BODIES_H
#define ORR_POINTS_BODIES_H

#include "points/set.h"

/* The angular velocity or torque in one of the set's arrays. */
static inline orr_vec3 orr_body_spin(const orr_point_set *set, const double *v, int body) {
    double w[3];
    orr_gather(set, v, body, ORR_TURN, 3, w);
    return orr_vec_load(w);
}

/* I w, in world axes, for the body turned as in the positions x. */
orr_vec3 orr_body_momentum(const orr_point_set *set, const double *x, int body, orr_vec3 w);

/* Writes the angular accelerations that the set's loads give, by Euler's equations. */
void orr_bodies_accelerate(const orr_point_set *set, const double *x, const double *v, double *a);

/* Writes the rates of the quaternions. */
void orr_bodies_turn_rates(const orr_point_set *set, const double *x, const double *v, double *x_rates);

/* Turns each quaternion by the rotation vector h w. */
void orr_bodies_turn(const orr_point_set *set, double *x, const double *v, double h);

#endif
