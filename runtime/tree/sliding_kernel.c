/* The passes for a tree in which nothing turns. Its axes and articulated inertias are constant, so the
 * general pass forms them once, and these carry only positions, velocities and forces. */
#include "math/spread.h"
#include "tree/kernels.h"

void ORR_KERNEL(orr_move_sliders)(orr_mechanism *m, const double *q, const double *u) {
    const orr_slider *sliders = m->fit->sliders;
    orr_link_motion *motions = m->motions;
    orr_vec3 *origins = m->origins, origin = orr_zero(), velocity = orr_zero();
    for (int i = 1, count = m->link_count; i < count; i++) {
        const orr_slider *slider = &sliders[i];
        if (slider->parent != i - 1) {
            origin = origins[slider->parent];
            velocity = motions[slider->parent].velocity.linear;
        }
        origin = orr_add(origin, orr_add_scaled(slider->offset, slider->axis, q[slider->q]));
        velocity = orr_add_scaled(velocity, slider->axis, u[slider->u]);
        origins[i] = origin;
        motions[i].velocity.linear = velocity;
    }
}

void ORR_KERNEL(orr_factorize_sliders)(orr_mechanism *m) {
    ORR_KERNEL(orr_articulate_tree)(m);
    for (int i = 1; i < m->tree_link_count; i++) {
        m->fit->sliders[i].was_locked = m->links[i].is_locked;
    }
    m->fit->locked_count = m->locks.count - m->locks.constrained_count;
    m->fit->is_factored = true;
}

/* The bias force that a link's parent feels, given the link's own, p. */
ORR_INLINE orr_vec3 pass_joint(const orr_mechanism *m, int i, orr_vec3 p) {
    const orr_link *link = &m->links[i];
    const orr_link_motion *motion = &m->motions[i];
    if (!link->is_free) {
        return orr_add_scaled(p, m->locked_pivots[i].inertia.linear, m->actual.own[i]);
    }
    orr_spread excess = m->efforts[link->u] - orr_spread_sum(orr_times(motion->axis.linear, p));
    if (link->is_locked) {
        m->locked_pivots[i].excess = orr_spread_value(excess);
    }
    m->actual.own[i] = orr_spread_value(excess) * motion->mobility;
    return orr_add(p, orr_spread_scale(motion->coupling.linear, excess));
}

static void pass_forces(const orr_mechanism *m) {
    orr_vec3 bias = m->motions[ORR_GROUND].bias.linear, p = orr_zero();
    for (int i = m->tree_link_count - 1; i > 0; i--) {
        const orr_link *link = &m->links[i];
        if (!link->is_mobile) {
            continue;
        }
        if (link->is_leaf) {
            p = orr_zero();
        } else if (link->fork != ORR_NONE) {
            p = orr_add(p, m->fit->handed[link->fork]);
        }
        p = pass_joint(m, i,
                       orr_add(p, orr_sub(orr_scale(bias, link->inertia.mass), m->actual.loads[i].linear)));
        if (orr_feeds_fork(m, i)) {
            orr_vec3 *fork = &m->fit->handed[m->links[link->parent].fork];
            *fork = link->opens_fork ? p : orr_add(p, *fork);
        }
    }
}

static void articulate(orr_mechanism *m) {
    if (orr_sliders_are_factored(m)) {
        pass_forces(m);
    } else {
        ORR_KERNEL(orr_factorize_sliders)(m);
    }
}

static void accelerate(const orr_mechanism *m, const orr_response *response, double *udot) {
    const orr_link *links = m->links;
    const orr_link_motion *motions = m->motions;
    const double *own = response->own;
    orr_spatial *changes = response->change;
    orr_vec3 change = orr_zero();
    for (int i = 1, count = m->link_count; i < count; i++) {
        if (links[i].parent != i - 1) {
            change = changes[links[i].parent].linear;
        }
        orr_vec3 axis = motions[i].axis.linear, before = change;
        change = orr_add_scaled(change, axis, own[i]);
        udot[links[i].u] = own[i];
        if (links[i].is_free) {
            orr_spread carried = orr_spread_sum(orr_times(motions[i].coupling.linear, before));
            change = orr_sub(change, orr_spread_scale(axis, carried));
            udot[links[i].u] = own[i] - orr_spread_value(carried);
        }
        changes[i].linear = change;
    }
}

const orr_tree_kernel ORR_KERNEL(orr_sliding_tree) = {"translation", ORR_KERNEL(orr_move_sliders),
                                                      ORR_KERNEL(orr_move_links), articulate, accelerate};
