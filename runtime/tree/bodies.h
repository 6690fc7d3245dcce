/* What rigid bodies add to the inward pass, worked out for four at a time. */
#ifndef ORR_TREE_BODIES_H
#define ORR_TREE_BODIES_H

#include <string.h>

#include "math/lanes.h"
#include "tree/mechanism.h"

/* The inertias of four links that turn, in their own frames and in the order of the inward pass. */
typedef struct orr_body_block {
    orr_lanes mass;
    orr_vec3_lanes centre, moments, products; /* the central tensor's xx, yy, zz; and its xy, yz, zx */
    const orr_link_motion *motions[ORR_LANES];
} orr_body_block;

enum { ORR_BODIES_AT_ONCE = 4 * ORR_LANES };

/* Each body's inertia about its link's origin, in the terms of orr_articulated_inertia; and the load that
 * would give it its bias acceleration. */
typedef struct {
    orr_vec3 moments[ORR_BODIES_AT_ONCE], products[ORR_BODIES_AT_ONCE], first_moments[ORR_BODIES_AT_ONCE];
    orr_vec3 torques[ORR_BODIES_AT_ONCE], forces[ORR_BODIES_AT_ONCE];
    double masses[ORR_BODIES_AT_ONCE];
} orr_body_terms;

#define ORR_GATHER(member)                                                                                   \
    orr_lanes_gather(&motions[0]->member, &motions[1]->member, &motions[2]->member, &motions[3]->member,     \
                     count)

/* A symmetric tensor, times v. */
ORR_INLINE orr_vec3_lanes orr_apply_tensors(const orr_vec3_lanes *moments, const orr_vec3_lanes *products,
                                            orr_vec3_lanes v) {
    return (orr_vec3_lanes){moments->x * v.x + products->x * v.y + products->z * v.z,
                            products->x * v.x + moments->y * v.y + products->y * v.z,
                            products->z * v.x + products->y * v.y + moments->z * v.z};
}

/* Fills in the terms of `count` bodies, 2 or 4, from `first` on. */
ORR_INLINE void orr_find_body_terms(const orr_body_block *block, int count, orr_body_terms *terms,
                                    int first) {
    const orr_link_motion *motions[] = {block->motions[0], block->motions[1], block->motions[2],
                                        block->motions[3]};
    const orr_vec3_lanes X = ORR_GATHER(pose.R.column[0]), Y = ORR_GATHER(pose.R.column[1]),
                         Z = ORR_GATHER(pose.R.column[2]);
    orr_vec3_lanes c = orr_lanes_add_scaled(ORR_GATHER(pose.p), X, block->centre.x);
    c = orr_lanes_add_scaled(orr_lanes_add_scaled(c, Y, block->centre.y), Z, block->centre.z);

    /* R I R', from the rows of R. */
    const orr_vec3_lanes x = {X.x, Y.x, Z.x}, y = {X.y, Y.y, Z.y}, z = {X.z, Y.z, Z.z};
    orr_vec3_lanes moments, products, half = orr_apply_tensors(&block->moments, &block->products, x);
    moments.x = orr_lanes_dot(half, x);
    products.x = orr_lanes_dot(half, y);
    products.z = orr_lanes_dot(half, z);
    half = orr_apply_tensors(&block->moments, &block->products, y);
    moments.y = orr_lanes_dot(half, y);
    products.y = orr_lanes_dot(half, z);
    moments.z = orr_lanes_dot(orr_apply_tensors(&block->moments, &block->products, z), z);

    /* I + m (c.c - c c'), with the first moment h = m c. */
    const orr_vec3_lanes h = orr_lanes_scale(c, block->mass);
    orr_lanes_scatter((orr_vec3_lanes){h.z, h.x, h.y}, terms->first_moments + first, count);
    orr_lanes_scatter(
        (orr_vec3_lanes){products.x - h.x * c.y, products.y - h.y * c.z, products.z - h.z * c.x},
        terms->products + first, count);
    orr_lanes_scatter((orr_vec3_lanes){moments.x + h.y * c.y + h.z * c.z, moments.y + h.z * c.z + h.x * c.x,
                                       moments.z + h.x * c.x + h.y * c.y},
                      terms->moments + first, count);
    memcpy(terms->masses + first, &block->mass, sizeof block->mass);

    /* Newton and Euler at the centre of mass. */
    orr_vec3_lanes w = ORR_GATHER(velocity.angular);
    orr_vec3_lanes torque = orr_apply_tensors(&moments, &products, w);
    orr_vec3_lanes w_rate = ORR_GATHER(bias.angular);
    torque = orr_lanes_add_cross(orr_apply_tensors(&moments, &products, w_rate), w, torque);
    orr_vec3_lanes a = orr_lanes_add_cross(ORR_GATHER(bias.linear), w_rate, c);
    a = orr_lanes_add_cross(a, w, orr_lanes_add_cross(ORR_GATHER(velocity.linear), w, c));
    orr_vec3_lanes force = orr_lanes_scale(a, block->mass);
    orr_lanes_scatter(force, terms->forces + first, count);
    orr_lanes_scatter(orr_lanes_add_cross(torque, c, force), terms->torques + first, count);
}

#endif
