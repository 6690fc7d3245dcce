#include "constraints/dynamics.h"

#include "constraints/constraints.h"
#include "constraints/holding.h"
#include "tree/passes.h"

void orr_mechanism_place(orr_mechanism *m, const double *q, const double *u) {
    m->tree_kernel->move(m, q, u);
    for (int i = 0; i < m->constraint_count; i++) {
        orr_constraint_place(m, &m->constraints[i]);
    }
}

orr_status orr_mechanism_move(orr_system *system) {
    orr_mechanism *m = system->mechanism;
    if (m->has_kinematic_drives || m->drives_held) {
        ORR_TRY(orr_mechanism_follow_drives(system));
    }
    orr_mechanism_place(m, system->now.y, orr_velocities(system, system->now.y));
    return ORR_OK;
}

static void note_noise(orr_system *system, double noise) {
    if (noise > system->noise.most) {
        system->noise.most = noise;
        system->noise.time_of_most = system->now.time;
    }
    if (noise < system->noise.least) {
        system->noise.least = noise;
        system->noise.time_of_least = system->now.time;
    }
}

/* The reactions take a coupler's load as an effort on its joints. */
static void apply_coupler_loads(orr_mechanism *m) {
    for (const orr_coupler *coupler = m->couplers; coupler < m->couplers + m->coupler_count; coupler++) {
        for (int k = 0; k < coupler->count; k++) {
            m->efforts[m->edges[coupler->joints[k]].u + coupler->freedoms[k]] -=
                coupler->ratios[k] * coupler->load;
        }
        m->has_efforts = true;
    }
}

void orr_mechanism_factorize(orr_system *system, double *y) {
    orr_mechanism *m = system->mechanism;
    orr_mechanism_place(m, y, orr_velocities(system, y));
    m->tree_kernel->articulate(m);
    if (m->constraint_count > 0) {
        m->solver->factorize(m);
    }
}

static void spread_efforts(orr_mechanism *m, const double *efforts) {
    m->has_link_loads = true;
    m->solver->spread_efforts(m, efforts, m->actual.loads);
}

/* Solves again, with the efforts that hold the constrained locks. */
static void meet_locks(orr_system *system, double *udot) {
    orr_mechanism *m = system->mechanism;
    orr_locks_find_efforts(system, udot);
    spread_efforts(m, m->locks.impulse);
    m->tree_kernel->articulate(m);
    m->tree_kernel->accelerate(m, &m->actual, udot);
    m->solver->constrain(m, &m->actual, udot);
}

orr_status orr_mechanism_accelerate(orr_system *system) {
    orr_mechanism *m = system->mechanism;
    ORR_TRY(orr_tree_end_forces(system));
    if (m->constraint_count > 0 && m->has_efforts) {
        spread_efforts(m, m->efforts);
    }
    double *udot = orr_velocities(system, system->now.rates);
    m->tree_kernel->articulate(m);
    m->tree_kernel->accelerate(m, &m->actual, udot);
    if (m->constraint_count > 0) {
        m->solver->factorize(m);
        note_noise(system, m->solver->constrain(m, &m->actual, udot));
        if (m->locks.constrained_count > 0) {
            meet_locks(system, udot);
        }
        apply_coupler_loads(m);
    }
    if (m->locks.count > 0) {
        orr_locks_finish(m, udot);
    }
    return ORR_OK;
}
