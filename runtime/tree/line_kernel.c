/* The passes for a tree in which nothing turns and all the free slides are parallel, as in a shear building.
 * Forces across that line do no work, so each link hands on one number. */
#include "tree/kernels.h"

static void factorize(orr_mechanism *m) {
    ORR_KERNEL(orr_factorize_sliders)(m);
    orr_vec3 line = m->fit->line;
    for (int i = 1; i < m->link_count; i++) {
        const orr_link *link = &m->links[i];
        const orr_link_motion *motion = &m->motions[i];
        orr_line_link *scalars = &m->fit->line_links[i];
        *scalars = (orr_line_link){.along = orr_dot(motion->axis.linear, line),
                                   .mass = link->inertia.mass,
                                   .is_free = link->is_free};
        if (link->is_free) {
            scalars->coupling = orr_dot(motion->coupling.linear, line);
            scalars->mobility = motion->mobility;
        } else if (link->is_mobile && i < m->tree_link_count) {
            scalars->driven_inertia = orr_dot(m->locked_pivots[i].inertia.linear, line);
        }
        scalars->passed = 1 - scalars->along * scalars->coupling;
    }
}

ORR_INLINE void pass_forces(const orr_mechanism *m, bool has_link_loads) {
    const orr_slider *sliders = m->fit->sliders;
    orr_line_link *links = m->fit->line_links;
    const double *efforts = m->efforts;
    double *own = m->actual.own;
    orr_vec3 line = m->fit->line;
    double bias = orr_dot(m->motions[ORR_GROUND].bias.linear, line), p = 0;
    for (int i = m->tree_link_count - 1; i > 0; i--) {
        orr_line_link *link = &links[i];
        double added = link->mass * bias + link->handed;
        added -= has_link_loads ? orr_dot(m->actual.loads[i].linear, line) : 0;
        link->handed = 0;
        if (link->is_free) {
            double effort = efforts[sliders[i].u], excess = effort - link->along * (p + added);
            if (sliders[i].was_locked) {
                m->locked_pivots[i].excess = excess;
            }
            own[i] = excess * link->mobility;
            p = link->passed * p + (link->passed * added + link->coupling * effort);
        } else {
            p += added + link->driven_inertia * own[i];
        }
        if (sliders[i].parent != i - 1) {
            links[sliders[i].parent].handed += p;
            p = 0;
        }
    }
}

static void articulate(orr_mechanism *m) {
    if (!orr_sliders_are_factored(m)) {
        factorize(m);
    } else if (m->has_link_loads) {
        pass_forces(m, true);
    } else {
        pass_forces(m, false);
    }
}

static void accelerate(const orr_mechanism *m, const orr_response *response, double *udot) {
    const orr_slider *sliders = m->fit->sliders;
    const orr_line_link *links = m->fit->line_links;
    const double *own = response->own;
    orr_spatial *changes = response->change;
    orr_vec3 line = m->fit->line, change = orr_zero();
    double along_line = 0; /* that part of `change` */
    for (int i = 1, count = m->link_count; i < count; i++) {
        if (sliders[i].parent != i - 1) {
            change = changes[sliders[i].parent].linear;
            along_line = orr_dot(change, line);
        }
        double acceleration = own[i] - links[i].coupling * along_line;
        along_line = links[i].passed * along_line + links[i].along * own[i];
        udot[sliders[i].u] = acceleration;
        changes[i].linear = change = orr_add_scaled(change, sliders[i].axis, acceleration);
    }
}

const orr_tree_kernel ORR_KERNEL(orr_line_tree) = {"translation", ORR_KERNEL(orr_move_sliders),
                                                   ORR_KERNEL(orr_move_links), articulate, accelerate};
