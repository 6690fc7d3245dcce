/* Spatial vectors (Featherstone 2008, ch. 2), in world axes about a point that the user of one states.
 * A motion is an angular velocity and the velocity of the body-fixed point that passes there; a wrench
 * is a moment about that point and a force. */
#ifndef ORR_MATH_SPATIAL_H
#define ORR_MATH_SPATIAL_H

#include "math/vec3.h"

typedef struct {
    orr_vec3 angular, linear;
} orr_spatial;

ORR_INLINE orr_spatial orr_spatial_zero(void) {
    return (orr_spatial){orr_zero(), orr_zero()};
}

ORR_INLINE orr_spatial orr_spatial_add(orr_spatial a, orr_spatial b) {
    return (orr_spatial){orr_add(a.angular, b.angular), orr_add(a.linear, b.linear)};
}

ORR_INLINE orr_spatial orr_spatial_sub(orr_spatial a, orr_spatial b) {
    return (orr_spatial){orr_sub(a.angular, b.angular), orr_sub(a.linear, b.linear)};
}

ORR_INLINE orr_spatial orr_spatial_scale(orr_spatial a, double s) {
    return (orr_spatial){orr_scale(a.angular, s), orr_scale(a.linear, s)};
}

/* a + s b */
ORR_INLINE orr_spatial orr_spatial_add_scaled(orr_spatial a, orr_spatial b, double s) {
    return (orr_spatial){orr_add_scaled(a.angular, b.angular, s), orr_add_scaled(a.linear, b.linear, s)};
}

/* The power of a wrench on a motion, both about one point. */
ORR_INLINE double orr_spatial_dot(orr_spatial a, orr_spatial b) {
    return orr_sum(orr_add(orr_times(a.angular, b.angular), orr_times(a.linear, b.linear)));
}

/* The same motion about a point `offset` from the old one. */
ORR_INLINE orr_spatial orr_motion_at(orr_spatial motion, orr_vec3 offset) {
    return (orr_spatial){motion.angular, orr_add(motion.linear, orr_cross(motion.angular, offset))};
}

/* The same wrench about a point `offset` from the old one. */
ORR_INLINE orr_spatial orr_wrench_at(orr_spatial wrench, orr_vec3 offset) {
    return (orr_spatial){orr_add(wrench.angular, orr_cross(wrench.linear, offset)), wrench.linear};
}

/* The rate of change of a motion m that is fixed in a body moving with v. */
ORR_INLINE orr_spatial orr_motion_cross(orr_spatial v, orr_spatial m) {
    return (orr_spatial){orr_cross(v.angular, m.angular),
                         orr_add(orr_cross(v.angular, m.linear), orr_cross(v.linear, m.angular))};
}

#endif
