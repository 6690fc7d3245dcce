/* The outward passes of the articulated-body algorithm (Featherstone 2008, ch. 7 and 9). Every spatial vector
 * is in world axes, and a whole subtree shares one origin, so the inward pass transforms nothing. That origin
 * is the subtree's first turning link, which keeps the digits of a sled that has gone far. */
#include "math/sincos.h"
#include "math/spread.h"
#include "tree/kernels.h"

/* The link's pose before its own motion. */
ORR_INLINE orr_pose place(const orr_mechanism *m, const orr_link *link) {
    return orr_compose(&m->motions[link->parent].pose, &link->placement);
}

ORR_INLINE orr_vec3 from_origin(orr_mechanism *m, int i, orr_vec3 p) {
    const orr_link *link = &m->links[i];
    if (link->origin != i) {
        return p;
    }
    m->origins[i] = orr_add(m->origins[link->parent], p);
    return orr_zero();
}

/* v = v_parent + S u, and bias = bias_parent + v_parent x S u. */
ORR_INLINE void carry(const orr_link_motion *parent, orr_spatial relative, orr_link_motion *motion) {
    motion->velocity = orr_spatial_add(parent->velocity, relative);
    motion->bias = orr_spatial_add(parent->bias, orr_motion_cross(parent->velocity, relative));
}

/* The rates are in the axes of the joint's `from` side, which is the child's when it is reversed. */
static void move_ball(orr_mechanism *m, int i, const double *q, const double *u) {
    const orr_link *link = &m->links[i];
    bool reversed = link->kind == ORR_REVERSED_BALL;
    orr_pose base = place(m, link);
    orr_mat3 turn = orr_quaternion_matrix(q + link->q);
    turn = reversed ? orr_transposed(&turn) : turn;
    orr_pose pose = {orr_product(&base.R, &turn), from_origin(m, i, base.p)};

    orr_spatial relative = orr_spatial_zero();
    for (int k = 0; k < 3; k++) {
        orr_vec3 axis = reversed ? orr_negate(pose.R.column[k]) : base.R.column[k];
        m->motions[i + k].pose = pose;
        m->motions[i + k].axis = (orr_spatial){axis, orr_cross(pose.p, axis)};
        relative = orr_spatial_add_scaled(relative, m->motions[i + k].axis, u[link->u + k]);
    }
    carry(&m->motions[link->parent], relative, &m->motions[i + 2]);
}

ORR_INLINE void move_link(orr_mechanism *m, int i, const double *q, const double *u) {
    const orr_link *link = &m->links[i];
    if (link->kind > ORR_HINGE) {
        if (link->kind != ORR_REST_OF_BALL) {
            move_ball(m, i, q, u);
        }
        return;
    }
    orr_pose pose = place(m, link);
    orr_vec3 x = pose.R.column[0], y = pose.R.column[1], z = pose.R.column[2], p;
    orr_link_motion *motion = &m->motions[i];
    orr_spatial axis;
    if (link->kind == ORR_HINGE) {
        double s = m->sines[link->q], c = m->cosines[link->q];
        motion->pose.R.column[0] = orr_add_scaled(orr_scale(x, c), y, s);
        motion->pose.R.column[1] = orr_sub(orr_scale(y, c), orr_scale(x, s));
        p = from_origin(m, i, pose.p);
        axis = (orr_spatial){z, orr_cross(p, z)};
    } else {
        motion->pose.R.column[0] = x;
        motion->pose.R.column[1] = y;
        p = from_origin(m, i, orr_add_scaled(pose.p, z, q[link->q]));
        axis = (orr_spatial){orr_zero(), z};
    }
    motion->pose.R.column[2] = z;
    motion->pose.p = p;
    motion->axis.angular = axis.angular;
    motion->axis.linear = axis.linear;
    carry(&m->motions[link->parent], orr_spatial_scale(axis, u[link->u]), motion);
}

/* Moves a chain of hinges that goes on from the link before `first`, and returns the link after it. What each
 * hands to the next stays in registers. A cross product is (a b' - a' b)', where the prime takes xyz to yzx;
 * that is slow, so primed vectors are shared and carried along. */
ORR_INLINE int move_hinges(const orr_mechanism *m, int first, const double *u) {
    const orr_link *link = &m->links[first];
    const double *sines = m->sines, *cosines = m->cosines;
    orr_link_motion *motion = &m->motions[first];
    orr_vec3 x = motion[-1].pose.R.column[0], y = motion[-1].pose.R.column[1],
             z = motion[-1].pose.R.column[2];
    orr_vec3 p = motion[-1].pose.p, w = motion[-1].velocity.angular, v = motion[-1].velocity.linear;
    orr_vec3 w_rate = motion[-1].bias.angular, a = motion[-1].bias.linear;
    int i = first;
    for (; link->extends_hinges; link++, motion++, i++) {
        if (m->link_count > ORR_LONG_TREE) {
            ORR_PREFETCH(link, ORR_AHEAD, parent, placement);
            ORR_PREFETCH(motion, ORR_AHEAD, pose, bias);
        }
        orr_pose base = orr_compose(&(orr_pose){{{x, y, z}}, p}, &link->placement);
        double s = sines[link->q], c = cosines[link->q], rate = u[link->u];
        motion->pose.R.column[0] = x = orr_add_scaled(orr_scale(base.R.column[0], c), base.R.column[1], s);
        motion->pose.R.column[1] = y =
            orr_sub(orr_scale(base.R.column[1], c), orr_scale(base.R.column[0], s));
        motion->pose.R.column[2] = motion->axis.angular = z = base.R.column[2];
        motion->pose.p = p = base.p;
        const orr_vec3 z_on = orr_yzx(z), w_on = orr_yzx(w);
        const orr_vec3 moment_back = orr_sub(orr_times(p, z_on), orr_times(orr_yzx(p), z));
        const orr_vec3 moment = motion->axis.linear = orr_yzx(moment_back);
        orr_vec3 turn = orr_sub(orr_times(w, z_on), orr_times(w_on, z));
        orr_vec3 sway = orr_sub(orr_times(v, z_on), orr_times(orr_yzx(v), z));
        sway = orr_sub(orr_add(sway, orr_times(w, orr_zxy(moment_back))), orr_times(w_on, moment));
        motion->velocity.angular = w = orr_add_scaled(w, z, rate);
        motion->velocity.linear = v = orr_add_scaled(v, moment, rate);
        motion->bias.angular = w_rate = orr_add_scaled(w_rate, orr_yzx(turn), rate);
        motion->bias.linear = a = orr_add_scaled(a, orr_yzx(sway), rate);
    }
    return i;
}

void ORR_KERNEL(orr_move_tree)(orr_mechanism *m, const double *q, const double *u) {
    if (m->has_hinges) {
        orr_sincos(q, m->positions, m->sines, m->cosines);
    }
    for (int i = 1; i < m->link_count;) {
        move_link(m, i, q, u);
        i = move_hinges(m, i + 1, u);
    }
}

void ORR_KERNEL(orr_move_links)(orr_mechanism *m, const double *q, const double *u, const int *links,
                                int count) {
    for (int k = 0; k < count; k++) {
        const orr_link *link = &m->links[links[k]];
        if (link->kind == ORR_HINGE) {
            double angle = q[link->q];
            m->sines[link->q] = sin(angle);
            m->cosines[link->q] = cos(angle);
        }
        move_link(m, links[k], q, u);
    }
}

/* udot = own - (U/D)' change_parent, and change = change_parent + S udot. `carried` is the product. */
ORR_INLINE orr_spatial follow(const orr_mechanism *m, const orr_response *response, int i, orr_spread carried,
                              orr_spatial change, double *udot) {
    if (m->link_count > ORR_LONG_TREE) {
        ORR_PREFETCH(&m->links[i], 2 * ORR_AHEAD, parent, parent);
        ORR_PREFETCH(&m->motions[i], 2 * ORR_AHEAD, axis, axis);
        ORR_PREFETCH(&m->motions[i], 2 * ORR_AHEAD, coupling, coupling);
    }
    orr_spread rate = response->own[i] - carried;
    change = orr_spread_add_scaled(change, m->motions[i].axis, rate);
    udot[m->links[i].u] = orr_spread_value(rate);
    response->change[i].angular = change.angular;
    response->change[i].linear = change.linear;
    return change;
}

/* A link and its child go together, with the child's product expanded, so that it need not wait for the
 * link's. */
void ORR_KERNEL(orr_accelerate_tree)(const orr_mechanism *m, const orr_response *response, double *udot) {
    orr_spatial change = orr_spatial_zero();
    for (int i = 1, count = m->link_count; i < count; i++) {
        const orr_link *link = &m->links[i];
        const orr_link_motion *motion = &m->motions[i];
        if (link->parent != i - 1) {
            change = response->change[link->parent];
        }
        orr_spread carried = orr_spread_dot(motion->coupling, change);
        if (i + 1 == count || link[1].parent != i) {
            change = follow(m, response, i, carried, change, udot);
            continue;
        }
        orr_spread next = orr_spread_dot(motion[1].coupling, change) +
                          orr_spread_dot(motion[1].coupling, motion->axis) * (response->own[i] - carried);
        change = follow(m, response, i, carried, change, udot);
        change = follow(m, response, ++i, next, change, udot);
    }
}
