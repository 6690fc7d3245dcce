/* What goes into the tree's passes: drives, gravity and loads. */
#include <string.h>

#include "signals/signals.h"
#include "tree/passes.h"

orr_status orr_mechanism_follow_drives(orr_system *system) {
    const orr_mechanism *m = system->mechanism;
    double *q = system->now.y, *u = orr_velocities(system, q);
    for (int i = 0; i < m->drive_count; i++) {
        const orr_link *link = &m->links[m->drives[i].link];
        double *acceleration = &m->actual.own[m->drives[i].link];
        if (m->drives_held) {
            u[link->u] = *acceleration = 0;
        } else if (link->drive != ORR_BY_ACCELERATION) {
            int order = (int)link->drive - 1;
            double jet[3];
            ORR_TRY(orr_signal_jet(system, m->drives[i].signal, order, jet));
            q[link->q] = link->drive == ORR_BY_POSITION ? jet[0] : q[link->q];
            u[link->u] = jet[order - 1];
            *acceleration = jet[order];
        }
    }
    return ORR_OK;
}

static void add_point_gravity(const orr_system *system) {
    const orr_mechanism *m = system->mechanism;
    for (int i = 0; i < m->part_count; i++) {
        const orr_part *part = &m->parts[i];
        const orr_node *node = orr_node_of(m, part->port);
        if (m->links[node->link].is_mobile && part->inertia.mass > 0) {
            orr_vec3 local = orr_add(node->pose.p, orr_apply(&node->pose.R, part->inertia.centre));
            orr_vec3 centre = orr_link_point(m, node->link, &local);
            orr_vec3 gravity =
                orr_gravity_at(&system->gravity, orr_add(orr_link_origin(m, node->link), centre));
            orr_spatial *load = &m->actual.loads[node->link];
            *load = orr_spatial_add_scaled(*load, (orr_spatial){orr_cross(centre, gravity), gravity},
                                           part->inertia.mass);
        }
    }
}

void orr_tree_begin_forces(orr_system *system) {
    orr_mechanism *m = system->mechanism;
    m->force_pass++;
    for (int k = 0; k < m->locks.count; k++) {
        m->locks.of_link[m->locks.links[k]].capacity = 0;
    }
    if (m->has_link_loads) {
        memset(m->actual.loads, 0, (size_t)m->tree_link_count * sizeof(orr_spatial));
    }
    if (m->has_efforts) {
        memset(m->efforts, 0, (size_t)m->velocities * sizeof(double));
    }
    m->has_link_loads = m->has_efforts = false;
}

static void write_position_rates(const orr_mechanism *m, const double *q, const double *u, double *rates) {
    if (!m->has_balls) {
        memcpy(rates, u, (size_t)m->velocities * sizeof(double));
        return;
    }
    for (int i = 1; i < m->link_count; i++) {
        const orr_link *link = &m->links[i];
        if (link->kind <= ORR_HINGE) {
            rates[link->q] = u[link->u];
        } else if (link->kind != ORR_REST_OF_BALL) {
            orr_quaternion_rate(q + link->q, u + link->u, rates + link->q);
        }
    }
}

orr_status orr_tree_end_forces(orr_system *system) {
    orr_mechanism *m = system->mechanism;
    for (int i = 0; i < m->drive_count && !m->drives_held; i++) {
        if (m->links[m->drives[i].link].drive == ORR_BY_ACCELERATION) {
            ORR_TRY(orr_signal_value(system, m->drives[i].signal, &m->actual.own[m->drives[i].link]));
        }
    }
    if (system->gravity.mu != 0) {
        m->has_link_loads = true;
        add_point_gravity(system);
    }
    write_position_rates(m, system->now.y, orr_velocities(system, system->now.y), system->now.rates);
    return ORR_OK;
}

void orr_link_retract(const orr_link *link, double *q, const double *v, double h) {
    if (link->kind <= ORR_HINGE) {
        q[link->q] += h * v[link->u];
    } else if (link->kind != ORR_REST_OF_BALL) {
        const double turn[3] = {h * v[link->u], h * v[link->u + 1], h * v[link->u + 2]};
        orr_quaternion_turn(q + link->q, turn);
    }
}
