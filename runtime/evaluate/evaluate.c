/* One evaluation, level by level: motion, forces, accelerations, reactions. */
#include "evaluate/evaluate.h"

#include "constraints/dynamics.h"
#include "constraints/response.h"
#include "evaluate/feedback.h"
#include "points/points.h"
#include "reactions/reactions.h"
#include "signals/signals.h"
#include "tree/mechanism.h"

static inline orr_status move(orr_system *system) {
    system->passes++;
    ORR_TRY(orr_mechanism_move(system));
    if (system->points) {
        orr_points_mirror(system);
    }
    system->now.level = ORR_LEVEL_MOTION;
    return ORR_OK;
}

static void apply_joint_springs(const orr_system *system) {
    const double *q = system->now.y, *u = orr_velocities(system, system->now.y);
    double *efforts = system->mechanism->efforts;
    const orr_joint_spring *spring = system->joint_springs, *end = spring + system->joint_spring_count;
    for (; spring < end; spring++) {
        efforts[spring->u] -=
            spring->stiffness * (q[spring->q] - spring->rest) + spring->damping * u[spring->u];
    }
    system->mechanism->has_efforts = true;
}

static orr_status apply_forces(orr_system *system) {
    orr_tree_begin_forces(system);
    if (system->points) {
        orr_points_begin_forces(system);
    }
    if (system->joint_spring_count > 0) {
        apply_joint_springs(system);
    }
    for (int i = 0; i < system->other_element_count; i++) {
        const orr_element *element = &system->elements[system->other_elements[i]];
        ORR_TRY(element->type->add_force(system, element));
    }
    if (system->points) {
        orr_points_end_forces(system);
    }
    ORR_TRY(orr_mechanism_accelerate(system));
    system->now.level = ORR_LEVEL_ACCELERATION;
    return ORR_OK;
}

static inline orr_status accelerate(orr_system *system) {
    return system->has_feedback ? orr_feedback_solve(system, apply_forces) : apply_forces(system);
}

orr_status orr_realize(orr_system *system, orr_level level) {
    orr_now *now = &system->now;
    if (level >= ORR_LEVEL_MOTION && now->level < ORR_LEVEL_MOTION) {
        ORR_TRY(move(system));
    }
    if (level >= ORR_LEVEL_ACCELERATION && now->level < ORR_LEVEL_ACCELERATION) {
        ORR_TRY(accelerate(system));
    }
    if (level > now->level) {
        orr_mechanism_react(system);
        now->level = ORR_LEVEL_REACTION;
    }
    return ORR_OK;
}

/* One by one, as they have just been stored: a wider load would wait for those stores to finish. */
static inline bool are_finite(const double *values, int count) {
    for (int i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            return false;
        }
    }
    return true;
}

orr_status orr_auxiliary_rates(orr_system *system, double *rates) {
    const orr_layout *layout = &system->layout;
    for (int i = 0; layout->auxiliaries > layout->equation_states && i < system->element_count; i++) {
        const orr_element *element = &system->elements[i];
        if (element->state_count > 0) {
            ORR_TRY(element->type->rates(system, element, rates + element->first_state));
        }
    }
    return orr_signals_rates(system, orr_auxiliaries(system, rates));
}

orr_status orr_derivative(orr_system *system, double time, double *y, double *rates) {
    orr_visit(system, time, y);
    system->now.rates = rates;
    system->now.is_frozen = system->holds_modes;
    ORR_TRY(move(system));
    ORR_TRY(accelerate(system));
    if (system->points) {
        orr_points_rates(system, rates);
    }
    if (system->layout.auxiliaries > 0) {
        ORR_TRY(orr_auxiliary_rates(system, rates));
    }
    if (!are_finite(orr_velocities(system, rates), system->layout.mechanism_velocities)) {
        return orr_blame(system, rates);
    }
    return ORR_OK;
}

static int element_state_owner(const orr_system *system, int entry) {
    const orr_element *element = system->elements;
    while (entry >= element->first_state + element->state_count) {
        element++;
    }
    return element->owner;
}

int orr_state_owner(const orr_system *system, int entry) {
    const orr_layout *layout = &system->layout;
    int velocity = entry - layout->positions;
    if (velocity >= layout->velocities + layout->equation_states) {
        return element_state_owner(system, entry);
    }
    if (velocity >= layout->velocities) {
        return orr_auxiliary_owner(system, velocity - layout->velocities);
    }
    bool is_of_mechanism =
        velocity < 0 ? entry < layout->mechanism_positions : velocity < layout->mechanism_velocities;
    return is_of_mechanism ? orr_mechanism_owner(system, entry) : orr_points_owner(system, entry);
}

orr_status orr_blame(orr_system *system, const double *values) {
    for (int i = 0; i < system->layout.size; i++) {
        if (!isfinite(values[i])) {
            int owner = orr_state_owner(system, i);
            return orr_retry(system, owner, "at t = %.9g the motion of %s is not finite", system->now.time,
                             orr_name(system, owner));
        }
    }
    return ORR_OK;
}

void orr_add_dforce(orr_system *system, double factor, double *dx, double *df) {
    orr_mechanism_displace(system, dx);
    if (system->points) {
        orr_points_displace(system, dx);
    }
    for (int i = 0; i < system->active_element_count; i++) {
        const orr_element *element = &system->elements[system->active_elements[i]];
        if (element->type->add_dforce) {
            element->type->add_dforce(system, element, factor, dx, df);
        }
    }
    if (system->points) {
        orr_points_collect(system, df);
    }
    orr_mechanism_collect(system, df);
}
