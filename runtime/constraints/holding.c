#include "constraints/holding.h"

#include <string.h>

#include "constraints/constraints.h"
#include "constraints/dynamics.h"
#include "constraints/lock_solver.h"

static const double ROUNDING = 1e-14, SECOND_ORDER = 1e-8;

static void list_constrained_locks(orr_system *system) {
    const orr_locks *locks = &system->mechanism->locks;
    locks->solver->count = locks->constrained_count;
    for (int k = 0; k < locks->constrained_count; k++) {
        const orr_lock *lock = &locks->of_link[locks->links[k]];
        locks->solver->rows[k] =
            (orr_lock_row){.link = locks->links[k],
                           .is_active = true,
                           .capacity = lock->rigid_holders > 0 ? INFINITY : lock->capacity};
    }
    orr_lock_solver_respond(system);
}

void orr_locks_find_efforts(orr_system *system, const double *udot) {
    orr_mechanism *m = system->mechanism;
    const orr_lock_solver *solver = m->locks.solver;
    list_constrained_locks(system);
    for (int k = 0; k < solver->count; k++) {
        solver->rows[k].wanted = -udot[m->links[solver->rows[k].link].u];
    }
    orr_lock_solver_solve(solver);
    for (const orr_lock_row *row = solver->rows; row < solver->rows + solver->count; row++) {
        m->locks.of_link[row->link].load = -row->effort;
        m->locks.impulse[m->links[row->link].u] = row->effort;
        m->efforts[m->links[row->link].u] += row->effort;
    }
    m->has_efforts = true;
}

void orr_locks_finish(orr_mechanism *m, double *udot) {
    for (int k = 0; k < m->locks.count; k++) {
        int i = m->locks.links[k];
        udot[m->links[i].u] = 0;
        if (m->links[i].is_locked) {
            const orr_locked_pivot *pivot = &m->locked_pivots[i];
            m->locks.of_link[i].load = pivot->excess - orr_spatial_dot(pivot->inertia, m->actual.change[i]);
            m->efforts[m->links[i].u] -= m->locks.of_link[i].load;
            m->has_efforts = true;
        }
    }
}

void orr_explain_drives(orr_system *system) {
    enum { MOST_NAMES = 6 };
    const orr_mechanism *m = system->mechanism;
    for (int i = 0, last = ORR_NONE, named = 0; i < m->drive_count && named < MOST_NAMES; i++) {
        int edge = m->links[m->drives[i].link].edge;
        if (edge != last) {
            orr_explain(system, "%s%s", named++ ? ", " : " by ", orr_name(system, m->edges[edge].owner));
        }
        last = edge;
    }
}

/* How far the constrained locks have strayed, in position or in rate, against the largest of either. */
static double stray(const orr_system *system, double *y, bool of_rates) {
    const orr_mechanism *m = system->mechanism;
    const double *values = of_rates ? orr_velocities(system, y) : y;
    double largest = of_rates ? 0 : 1, worst = 0;
    for (int i = 0; i < (of_rates ? m->velocities : m->positions); i++) {
        largest = fmax(largest, fabs(values[i]));
    }
    for (int k = 0; k < m->locks.constrained_count; k++) {
        const orr_link *link = &m->links[m->locks.links[k]];
        worst = fmax(worst, fabs(of_rates ? values[link->u]
                                          : values[link->q] - m->locks.of_link[m->locks.links[k]].position));
    }
    return worst > 0 ? worst / largest : 0;
}

static void correct(orr_system *system, double *y, bool of_rates) {
    const orr_mechanism *m = system->mechanism;
    const orr_lock_solver *solver = m->locks.solver;
    double *u = orr_velocities(system, y);
    for (orr_lock_row *row = solver->rows; row < solver->rows + solver->count; row++) {
        const orr_link *link = &m->links[row->link];
        row->wanted = of_rates ? -u[link->u] : m->locks.of_link[row->link].position - y[link->q];
    }
    orr_lock_solver_solve(solver);
    orr_lock_solver_spread(system);
    for (int i = 1; i < m->link_count; i++) {
        if (of_rates) {
            u[m->links[i].u] += m->locks.change[m->links[i].u];
        } else {
            orr_link_retract(&m->links[i], y, m->locks.change, 1);
        }
    }
}

static orr_status refuse_drive(orr_system *system, double time, const double *y) {
    const orr_mechanism *m = system->mechanism;
    int worst = m->locks.links[0];
    for (int k = 1; k < m->locks.constrained_count; k++) {
        int i = m->locks.links[k];
        if (fabs(y[m->links[i].q] - m->locks.of_link[i].position) >
            fabs(y[m->links[worst].q] - m->locks.of_link[worst].position)) {
            worst = i;
        }
    }
    int owner = m->locks.of_link[worst].owner;
    orr_retry(system, owner, "at t = %.9g %s cannot hold %s, which is driven through it", time,
              orr_name(system, owner), orr_link_name(system, worst));
    orr_explain_drives(system);
    return ORR_RETRY;
}

orr_status orr_locks_project(orr_system *system, double time, double *y, bool *has_moved) {
    orr_mechanism *m = system->mechanism;
    double *u = orr_velocities(system, y);
    double strayed = m->locks.constrained_count > 0 ? stray(system, y, false) : 0;
    *has_moved = strayed > SECOND_ORDER;
    if (strayed > ROUNDING || (m->locks.constrained_count > 0 && stray(system, y, true) > ROUNDING)) {
        orr_mechanism_factorize(system, y);
        list_constrained_locks(system);
        correct(system, y, false);
        correct(system, y, true);
        if (stray(system, y, false) > orr_constraints_allowance(system)) {
            return refuse_drive(system, time, y);
        }
    }
    for (int k = 0; k < m->locks.count; k++) {
        const orr_link *link = &m->links[m->locks.links[k]];
        y[link->q] = m->locks.of_link[m->locks.links[k]].position;
        u[link->u] = 0;
    }
    return ORR_OK;
}
