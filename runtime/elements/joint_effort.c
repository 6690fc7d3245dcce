/* The spring, damper and input along a Revolute's or Prismatic's own axis. */
#include "elements/law.h"

typedef struct {
    orr_coordinate on;
    double stiffness, rest, damping;
    int input;
} joint_effort;

static const orr_parameter PARAMETERS[] = {
    ORR_PARAMETER(joint_effort, on, COORDINATE), ORR_PARAMETER(joint_effort, stiffness, NUMBER),
    ORR_PARAMETER(joint_effort, rest, NUMBER),   ORR_PARAMETER(joint_effort, damping, NUMBER),
    ORR_PARAMETER(joint_effort, input, INDEX),   {0}};

static bool is_idle(const orr_system *system, const orr_element *element) {
    const joint_effort *law = element->law;
    return law->stiffness == 0 && law->damping == 0 && orr_signal_is_zero(system, law->input);
}

static bool is_joint_spring(const orr_system *system, const orr_element *element, orr_joint_spring *spring) {
    const joint_effort *law = element->law;
    *spring = (orr_joint_spring){law->on.q, law->on.u, law->stiffness, law->rest, law->damping};
    return orr_signal_is_zero(system, law->input);
}

static orr_status add_force(orr_system *system, const orr_element *element) {
    const joint_effort *law = element->law;
    double input, stretch = orr_coordinate_value(system, law->on) - law->rest;
    ORR_TRY(orr_signal_value(system, law->input, &input));
    orr_joint_push(system, law->on.u,
                   input - law->stiffness * stretch - law->damping * orr_coordinate_rate(system, law->on));
    return ORR_OK;
}

static void add_dforce(orr_system *system, const orr_element *element, double factor, const double *dx,
                       double *df) {
    (void)system;
    const joint_effort *law = element->law;
    df[law->on.u] -= factor * law->stiffness * dx[law->on.u];
}

static void stiffness(orr_system *system, const orr_element *element, const orr_entries *entries) {
    (void)system;
    const joint_effort *law = element->law;
    orr_add_diagonal(entries, law->on, -law->stiffness);
}

static void damping(orr_system *system, const orr_element *element, const orr_entries *entries) {
    (void)system;
    const joint_effort *law = element->law;
    orr_add_diagonal(entries, law->on, -law->damping);
}

static bool is_affine(const orr_system *system, const orr_element *element) {
    const joint_effort *law = element->law;
    return orr_signal_is_polyline(system, law->input);
}

static double potential_energy(orr_system *system, const orr_element *element) {
    const joint_effort *law = element->law;
    double stretch = orr_coordinate_value(system, law->on) - law->rest;
    return law->stiffness * stretch * stretch / 2;
}

static const orr_element_type TYPE = {
    .name = "joint_effort",
    .size = sizeof(joint_effort),
    .parameters = PARAMETERS,
    .is_idle = is_idle,
    .is_joint_spring = is_joint_spring,
    .add_force = add_force,
    .add_dforce = add_dforce,
    .stiffness = stiffness,
    .damping = damping,
    .is_affine = is_affine,
    .potential_energy = potential_energy,
};
ORR_REGISTER_ELEMENT(TYPE);
