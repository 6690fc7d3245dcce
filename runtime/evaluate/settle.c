#include "evaluate/settle.h"

#include <limits.h>
#include <string.h>

#include "constraints/constraints.h"
#include "constraints/dynamics.h"
#include "evaluate/blows.h"
#include "evaluate/continuity.h"
#include "evaluate/evaluate.h"
#include "evaluate/feedback.h"
#include "evaluate/modes.h"
#include "points/points.h"
#include "reactions/circuits.h"
#include "reactions/subtree.h"
#include "signals/signals.h"
#include "tree/passes.h"

orr_status orr_mechanism_build(orr_system *system) {
    ORR_TRY(orr_tree_build(system));
    ORR_TRY(orr_constraints_build(system));
    ORR_TRY(orr_subtrees_build(system));
    return orr_circuits_build(system);
}

static void place_elements(orr_system *system) {
    orr_layout *layout = &system->layout;
    layout->equation_states = layout->auxiliaries;
    for (int i = 0; i < system->element_count; i++) {
        orr_element *element = &system->elements[i];
        element->first_state = layout->positions + layout->velocities + layout->auxiliaries;
        layout->auxiliaries += element->state_count;
    }
}

static void clear_elements(const orr_system *system) {
    for (int i = 0; i < system->element_count; i++) {
        const orr_element *element = &system->elements[i];
        memset(system->state.y + element->first_state, 0, (size_t)element->state_count * sizeof(double));
        if (element->mode) {
            memset(element->mode, 0, element->type->mode_size);
        }
    }
}

orr_status orr_allocate_state(orr_system *system) {
    orr_layout *layout = &system->layout;
    if (system->points) {
        orr_points_place(system);
    }
    place_elements(system);
    layout->size = layout->positions + layout->velocities + layout->auxiliaries;
    ORR_TRY(orr_modes_build(system));
    if (system->holds_modes) {
        orr_state_claim(&system->state, &system->pool, &system->sizes, (size_t)layout->size * sizeof(double));
    }
    ORR_TRY(orr_state_allocate(&system->state, &system->pool, layout->size));
    system->spare_rates = orr_alloc_raw(&system->pool, (size_t)layout->size, sizeof(double));
    if (system->mechanism->constraint_count > 0) {
        system->projected = orr_alloc_raw(&system->pool, (size_t)layout->size, sizeof(double));
    }
    system->read = orr_read;
    system->realize = orr_realize;
    system->now.allowed = ORR_LEVEL_REACTION;
    return orr_pool_failed(&system->pool) ? ORR_NO_MEMORY : ORR_OK;
}

static void save_mechanism(const orr_system *system, double *copy) {
    const orr_mechanism *m = system->mechanism;
    memcpy(copy, system->state.y, (size_t)m->positions * sizeof(double));
    memcpy(copy + m->positions, orr_velocities(system, system->state.y),
           (size_t)m->velocities * sizeof(double));
}

static void restore_mechanism(const orr_system *system, const double *copy) {
    const orr_mechanism *m = system->mechanism;
    memcpy(system->state.y, copy, (size_t)m->positions * sizeof(double));
    memcpy(orr_velocities(system, system->state.y), copy + m->positions,
           (size_t)m->velocities * sizeof(double));
}

/* A rod that is as long as it starts is measured by each fresh assembly, which counts only if it succeeds. */
static void settle_rods(const orr_mechanism *m, bool has_succeeded) {
    for (int i = 0; m->constraint_count > 0 && i < m->edge_count; i++) {
        orr_edge *edge = &m->edges[i];
        if (edge->measures_length) {
            edge->length = m->measured_lengths[i] = has_succeeded ? edge->length : m->measured_lengths[i];
        }
    }
}

bool orr_follows_start(const orr_system *system) {
    const orr_mechanism *m = system->mechanism;
    if (!m->is_stale && !m->has_kinematic_drives) {
        return false;
    }
    for (int i = 0; i < m->positions + m->velocities; i++) {
        int entry = i < m->positions ? i : i - m->positions + system->layout.positions;
        if (fabs(system->state.y[entry] - m->start[i]) > 1e-12 * (1 + fabs(m->start[i]))) {
            return false;
        }
    }
    return true;
}

void orr_list_active_elements(orr_system *system) {
    if (system->can_lock) {
        orr_feedback_list(system);
    }
    system->active_element_count = system->joint_spring_count = system->other_element_count = 0;
    for (int i = 0; i < system->element_count; i++) {
        const orr_element *element = &system->elements[i];
        const orr_element_type *type = element->type;
        if (type->is_idle && type->is_idle(system, element)) {
            continue;
        }
        system->active_elements[system->active_element_count++] = i;
        if (type->is_joint_spring &&
            type->is_joint_spring(system, element, &system->joint_springs[system->joint_spring_count])) {
            system->joint_spring_count++;
        } else {
            system->other_elements[system->other_element_count++] = i;
        }
    }
}

static orr_status derive(orr_system *system) {
    ORR_TRY(orr_tree_derive(system));
    orr_constraints_derive(system->mechanism);
    return ORR_OK;
}

/* The first limit that the state is beyond, as a hold that gives way to none and is blamed for any conflict.
 */
static bool find_excess(orr_system *system, orr_hold *hold) {
    orr_visit(system, system->state.time, system->state.y);
    for (int k = 0; k < system->switching_count; k++) {
        const orr_element *element = &system->elements[system->switching_elements[k]];
        orr_limit limit;
        if (element->type->find_excess && element->type->find_excess(system, element, &limit)) {
            *hold = (orr_hold){.kind = ORR_HOLD_COORDINATE,
                               .index = limit.joint,
                               .element = limit.freedom,
                               .value = {limit.value},
                               .owner = element->owner,
                               .priority = INT_MIN,
                               .name = limit.name,
                               .is_firm = true};
            return true;
        }
    }
    return false;
}

/* Assembles again with each coordinate that is beyond a stop held on it, until none is. */
static orr_status respect_limits(orr_system *system, const orr_hold *holds, int count, bool fresh) {
    orr_hold excess;
    if (!find_excess(system, &excess)) {
        return ORR_OK;
    }
    int most = count + 2 * system->switching_count;
    orr_hold *all = ORR_NEW(&system->pool, most, orr_hold);
    if (orr_pool_failed(&system->pool)) {
        return ORR_NO_MEMORY;
    }
    for (int i = 0; i < count; i++) {
        all[i] = holds[i];
    }
    orr_status status = ORR_OK;
    do {
        all[count++] = excess;
        status = orr_assemble(system, all, count, fresh);
    } while (status == ORR_OK && count < most && find_excess(system, &excess));
    orr_free(&system->pool, all);
    return status;
}

static orr_status assemble(orr_system *system, orr_settling how, const orr_hold *holds, int count) {
    orr_mechanism *m = system->mechanism;
    bool fresh = how <= ORR_SETTLE_MECHANISM, is_reshaped = m->is_stale;
    if (is_reshaped) {
        ORR_TRY(derive(system));
    }
    bool may_be_open = m->constraint_count > 0 && (is_reshaped || m->has_kinematic_drives);
    if (fresh || count > 0 || (may_be_open && how == ORR_SETTLE_ONWARD)) {
        ORR_TRY(orr_assemble(system, holds, count, fresh));
    }
    if (system->can_lock && how != ORR_SETTLE_IN_PLACE) {
        ORR_TRY(respect_limits(system, holds, count, fresh));
    }
    if (m->constraint_count > 0 && (fresh || is_reshaped || count > 0)) {
        orr_mechanism_place(m, system->state.y, orr_velocities(system, system->state.y));
        ORR_TRY(orr_constraints_prepare(system));
    }
    m->is_stale = false;
    return ORR_OK;
}

static orr_status take_up_state(orr_system *system, orr_settling how, const orr_hold *holds, int count) {
    double time = system->state.time, *y = system->state.y;
    ORR_TRY(orr_end_step(system, time, y));
    orr_begin_step(system);
    if (how == ORR_SETTLE_ONWARD && time != system->start_time) {
        orr_follow_moved_drives(system, holds, count);
    }
    return how == ORR_SETTLE_IN_PLACE ? orr_gather_locks(system, time, y) : ORR_OK;
}

static orr_status evaluate_once(orr_system *system) {
    orr_visit(system, system->state.time, system->state.y);
    ORR_TRY(orr_realize(system, ORR_LEVEL_ACCELERATION));
    ORR_TRY(orr_tree_check_inertia(system));
    ORR_TRY(orr_constraints_check_inertia(system));
    ORR_TRY(orr_constraints_check_accelerations(system));
    return orr_auxiliary_rates(system, system->now.rates);
}

static orr_status settle(orr_system *system, orr_settling how, const orr_hold *holds, int count) {
    const orr_mechanism *m = system->mechanism;
    orr_list_active_elements(system);
    save_mechanism(system, m->saved);
    orr_keep_modes(system);
    orr_release_locks(system);
    orr_status status = assemble(system, how, holds, count);
    if (status == ORR_OK && how <= ORR_SETTLE_MECHANISM) {
        clear_elements(system);
        orr_turns_restore(system, (orr_turns){0});
    }
    if (status == ORR_OK && how == ORR_SETTLE_START) {
        orr_visit(system, system->state.time, system->state.y);
        orr_signals_seed(system, orr_auxiliaries(system, system->state.y));
        if (system->points) {
            orr_points_seed(system, system->state.y);
        }
    }
    status = status == ORR_OK ? take_up_state(system, how, holds, count) : status;
    status = status == ORR_OK ? evaluate_once(system) : status;
    if (status == ORR_OK && how != ORR_SETTLE_IN_PLACE) {
        orr_commit(system, system->state.time, system->state.y);
        status = orr_choose_modes(system, system->state.time, system->state.y, true);
    }
    settle_rods(m, status == ORR_OK);
    if (status != ORR_OK || how == ORR_SETTLE_IN_PLACE) {
        restore_mechanism(system, m->saved);
        orr_restore_modes(system);
        (void)orr_gather_locks(system, system->state.time, system->state.y); /* it had room before */
    } else if (how != ORR_SETTLE_ONWARD) {
        save_mechanism(system, m->start);
    }
    orr_turns_watch(system);
    orr_mark_drives(system);
    orr_visit(system, system->state.time, system->state.y);
    return status;
}

/* A start overwrites the point sets and the auxiliary states too, so all is copied first. */
static orr_status reset(orr_system *system, const orr_hold *holds, int count) {
    orr_state kept;
    ORR_TRY(orr_state_save(&system->state, &system->pool, &kept));
    orr_status status = settle(system, ORR_SETTLE_START, holds, count);
    if (status != ORR_OK) {
        orr_state_restore(&system->state, &kept);
    }
    orr_free(&system->pool, kept.y);
    return status;
}

orr_status orr_settle(orr_system *system, orr_settling how, const orr_hold *holds, int count) {
    if (how == ORR_SETTLE_RESET) {
        return reset(system, holds, count);
    }
    if (how == ORR_SETTLE_NUMBERS && !system->mechanism->has_kinematic_drives) {
        /* Nothing can have moved, so a deck of many such commands costs no more than its length. */
        orr_visit(system, system->state.time, system->state.y);
        return ORR_OK;
    }
    return settle(system, how == ORR_SETTLE_NUMBERS ? ORR_SETTLE_ONWARD : how, holds, count);
}

orr_status orr_restore(orr_system *system, const orr_state *saved) {
    orr_mechanism *m = system->mechanism;
    orr_state_restore(&system->state, saved);
    orr_list_active_elements(system);
    if (m->is_stale) {
        ORR_TRY(derive(system));
    }
    settle_rods(m, false);
    ORR_TRY(orr_constraints_weigh(system));
    m->is_stale = false;
    orr_signals_forget(system);
    orr_mark_drives(system);
    orr_begin_step(system);
    ORR_TRY(orr_gather_locks(system, system->state.time, system->state.y));
    system->changes++;
    return ORR_OK;
}

orr_facts orr_facts_of(const orr_system *system) {
    const orr_mechanism *m = system->mechanism;
    orr_facts facts = {.loops = m->constraint_count - m->coupler_count, .tree_kernel = m->tree_kernel->name};
    for (int i = 1; i < m->tree_link_count; i++) {
        facts.freedoms += m->links[i].is_free;
    }
    for (int i = 0; i < m->cluster_count; i++) {
        facts.freedoms -= m->clusters[i].choice->rank;
        facts.redundant_constraints += m->clusters[i].binding_count - m->clusters[i].choice->rank;
    }
    for (int i = 0; i < m->part_count; i++) {
        facts.mass += m->parts[i].inertia.mass;
    }
    if (system->points) {
        facts.freedoms += orr_points_freedoms(system);
        facts.mass += orr_points_mass(system);
    }
    return facts;
}
