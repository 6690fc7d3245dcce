#include "tree/ports.h"

#include "tree/mechanism.h"

orr_vec3 orr_port_position(const orr_system *system, int port) {
    const orr_mechanism *m = system->mechanism;
    const orr_node *node = orr_node_of(m, port);
    return orr_add(orr_link_origin(m, node->link), orr_node_point(m, node));
}

orr_vec3 orr_ports_apart(const orr_system *system, int from, int to) {
    const orr_mechanism *m = system->mechanism;
    return orr_nodes_apart(m, orr_node_of(m, from), orr_node_of(m, to));
}

orr_mat3 orr_port_axes(const orr_system *system, int port) {
    const orr_node *node = orr_node_of(system->mechanism, port);
    return orr_product(&system->mechanism->motions[node->link].pose.R, &node->pose.R);
}

orr_spatial orr_port_velocity(const orr_system *system, int port) {
    const orr_mechanism *m = system->mechanism;
    const orr_node *node = orr_node_of(m, port);
    return orr_motion_at(m->motions[node->link].velocity, orr_node_point(m, node));
}

orr_spatial orr_port_acceleration(const orr_system *system, int port) {
    const orr_mechanism *m = system->mechanism;
    const orr_node *node = orr_node_of(m, port);
    orr_spatial v = orr_port_velocity(system, port);
    orr_spatial a = orr_spatial_add(m->motions[node->link].bias, m->actual.change[node->link]);
    a = orr_motion_at(a, orr_node_point(m, node));
    a.linear = orr_add(orr_add(a.linear, system->gravity.uniform), orr_cross(v.angular, v.linear));
    return a;
}

bool orr_port_is_point(const orr_system *system, int port) {
    return orr_node_of(system->mechanism, port)->is_point;
}

static double yielding_mass(const orr_mechanism *m, int port) {
    const orr_link *link = &m->links[orr_node_of(m, port)->link];
    return link->is_mobile && link->inertia.mass > 0 ? link->inertia.mass : INFINITY;
}

double orr_lighter_mass(const orr_system *system, int first, int second) {
    const orr_mechanism *m = system->mechanism;
    double a = yielding_mass(m, first), b = yielding_mass(m, second), whole = 0;
    if (isfinite(a) || isfinite(b)) {
        return a < b ? a : b;
    }
    for (int i = 0; i < m->link_count; i++) {
        whole += m->links[i].inertia.mass;
    }
    return whole > 0 ? whole : 1;
}

static void add_to_link(const orr_mechanism *m, int port, orr_spatial load, orr_spatial *loads) {
    const orr_node *node = orr_node_of(m, port);
    loads[node->link] =
        orr_spatial_add(loads[node->link], orr_wrench_at(load, orr_negate(orr_node_point(m, node))));
}

void orr_port_push(orr_system *system, int port, orr_spatial load) {
    orr_mechanism *m = system->mechanism;
    m->has_link_loads = true;
    bool is_first = m->ports[port].applied_in != m->force_pass;
    m->ports[port].applied = is_first ? load : orr_spatial_add(m->ports[port].applied, load);
    m->ports[port].applied_in = m->force_pass;
    add_to_link(m, port, load, m->actual.loads);
}

orr_spatial orr_port_displacement(const orr_system *system, int port) {
    const orr_mechanism *m = system->mechanism;
    const orr_node *node = orr_node_of(m, port);
    return orr_motion_at(m->probe.change[node->link], orr_node_point(m, node));
}

void orr_port_add_dforce(orr_system *system, int port, orr_spatial load) {
    add_to_link(system->mechanism, port, load, system->mechanism->probe.loads);
}

void orr_joint_push(orr_system *system, int velocity_index, double effort) {
    system->mechanism->has_efforts = true;
    system->mechanism->efforts[velocity_index] += effort;
}

orr_coordinate orr_joint_coordinate(const orr_system *system, int joint, int freedom) {
    const orr_mechanism *m = system->mechanism;
    int link = orr_link_of(m, joint, freedom);
    return (orr_coordinate){m->links[link].q, m->links[link].u, link, joint, freedom};
}
