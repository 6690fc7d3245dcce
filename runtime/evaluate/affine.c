#include "evaluate/affine.h"

#include <string.h>

#include "evaluate/evaluate.h"
#include "evaluate/motion.h"
#include "math/lists.h"
#include "model/element.h"
#include "signals/signals.h"
#include "tree/mechanism.h"

static bool has_affine_tree(const orr_system *system) {
    const orr_mechanism *m = system->mechanism;
    if (m->has_hinges || m->has_balls || m->has_kinematic_drives || m->constraint_count > 0 ||
        system->gravity.mu != 0) {
        return false;
    }
    for (int i = 0; i < m->drive_count; i++) {
        if (!orr_signal_is_polyline(system, m->drives[i].signal)) {
            return false;
        }
    }
    return true;
}

bool orr_is_affine(const orr_system *system) {
    const orr_layout *layout = &system->layout;
    if (system->points || layout->auxiliaries > 0 || layout->velocities == 0 || !has_affine_tree(system)) {
        return false;
    }
    for (int i = 0; i < system->active_element_count; i++) {
        const orr_element *element = &system->elements[system->active_elements[i]];
        if (!element->type->is_affine || !element->type->is_affine(system, element)) {
            return false;
        }
    }
    return true;
}

bool orr_is_affine_under_samples(const orr_system *system) {
    return orr_list_straight_tables(system, NULL) > 0 &&
           (system->layout.velocities <= ORR_FEW_VELOCITIES || !system->can_lock) && orr_is_affine(system);
}

orr_affine *orr_affine_new(orr_system *system) {
    orr_pool *pool = &system->pool;
    int count = system->layout.velocities, blocks = (count + ORR_LANES - 1) / ORR_LANES;
    orr_affine *affine = ORR_NEW(pool, 1, orr_affine);
    if (affine) {
        *affine = (orr_affine){
            .count = count,
            .blocks = blocks,
            .stiffness = ORR_NEW(pool, blocks, orr_lanes),
            .damping = ORR_NEW(pool, blocks, orr_lanes),
            .mobility = orr_mobility_new(system),
            .was_locked = ORR_NEW(pool, system->mechanism->link_count, bool),
            .constant = ORR_NEW(pool, blocks, orr_lanes),
            .rates = ORR_NEW(pool, system->layout.size, double),
            .forces = ORR_NEW(pool, blocks, orr_lanes),
        };
    }
    return orr_pool_failed(pool) ? NULL : affine;
}

static bool locks_have_changed(const orr_affine *affine, const orr_mechanism *m) {
    bool have_changed = false;
    for (int i = 1; i < m->link_count; i++) {
        have_changed |= affine->was_locked[i] != m->links[i].is_locked;
        affine->was_locked[i] = m->links[i].is_locked;
    }
    return have_changed;
}

static void add_to_diagonal(void *diagonal, int row, int column, double value) {
    (void)column;
    ((double *)diagonal)[row] += value;
}

static void gather_diagonals(const orr_affine *affine, orr_system *system) {
    const orr_entries stiffness = {add_to_diagonal, affine->stiffness},
                      damping = {add_to_diagonal, affine->damping};
    memset(affine->stiffness, 0, (size_t)affine->count * sizeof(double));
    memset(affine->damping, 0, (size_t)affine->count * sizeof(double));
    for (int i = 0; i < system->active_element_count; i++) {
        const orr_element *element = &system->elements[system->active_elements[i]];
        if (element->type->stiffness) {
            element->type->stiffness(system, element, &stiffness);
        }
        if (element->type->damping) {
            element->type->damping(system, element, &damping);
        }
    }
}

/* An eigenvalue s has |s|^2 <= k + |s| d, where k and d are the largest row sums of |M^-1 K| and |M^-1 D|. */
static double bound_pace(const orr_affine *affine) {
    double k = orr_mobility_norm(&affine->mobility, (const double *)affine->stiffness);
    double d = orr_mobility_norm(&affine->mobility, (const double *)affine->damping);
    return d / 2 + sqrt(d * d / 4 + k);
}

static orr_status list_tables(orr_affine *affine, orr_system *system) {
    size_t count = (size_t)orr_list_straight_tables(system, NULL);
    int *tables = orr_reserve(&system->pool, affine->tables, count, sizeof *tables);
    orr_lanes *gains =
        orr_reserve(&system->pool, affine->gains, count * (size_t)affine->blocks, sizeof *gains);
    affine->tables = tables ? tables : affine->tables;
    affine->gains = gains ? gains : affine->gains;
    if (orr_pool_failed(&system->pool)) {
        return ORR_NO_MEMORY;
    }
    affine->table_count = orr_list_straight_tables(system, tables);
    return ORR_OK;
}

static double *gain_of(const orr_affine *affine, int table) {
    return (double *)(affine->gains + (size_t)table * (size_t)affine->blocks);
}

/* The response is linear, so a nudge may be large enough to drown the rounding of all else. Being a power of
 * two, it adds none of its own. */
static orr_status find_gains(const orr_affine *affine, orr_system *system, double time, const double *plain) {
    const double nudge = 0x1p200;
    for (int k = 0; k < affine->table_count; k++) {
        orr_signal_nudge(system, affine->tables[k], nudge);
        orr_status status = orr_derivative(system, time, system->state.y, affine->rates);
        orr_signal_nudge(system, affine->tables[k], 0);
        ORR_TRY(status);
        for (int i = 0; i < affine->count; i++) {
            gain_of(affine, k)[i] = (orr_velocities(system, affine->rates)[i] - plain[i]) / nudge;
        }
    }
    return ORR_OK;
}

/* Leaves c, from the accelerations that it holds. */
static void subtract_terms(const orr_affine *affine, const orr_system *system, double time) {
    const double *q = system->state.y, *u = orr_velocities(system, system->state.y);
    const double *stiffness = (const double *)affine->stiffness, *damping = (const double *)affine->damping;
    double *forces = (double *)affine->forces;
    for (int j = 0; j < affine->count; j++) {
        forces[j] = -(stiffness[j] * q[j] + damping[j] * u[j]);
    }
    for (int block = 0; block < affine->blocks; block++) {
        affine->constant[block] =
            orr_mobility_apply(&affine->mobility, block, forces, affine->constant[block]);
    }
    for (int k = 0; k < affine->table_count; k++) {
        orr_accumulate((double *)affine->constant, -orr_table_line(system, affine->tables[k], time).value,
                       gain_of(affine, k), affine->count);
    }
}

static int find_oscillator(const orr_affine *affine) {
    const double *stiffness = (const double *)affine->stiffness, *damping = (const double *)affine->damping;
    int found = ORR_NONE, count = 0;
    for (int j = 0; j < affine->count; j++) {
        if (affine->mobility.diagonal[j] != 0 && (stiffness[j] != 0 || damping[j] != 0)) {
            found = j;
            count++;
        }
    }
    return count == 1 ? found : ORR_NONE;
}

/* A band may be as wide as the whole matrix of a few velocities. */
static orr_status invert_mass(orr_affine *affine, orr_system *system) {
    int most_entries = ORR_FEW_VELOCITIES * affine->blocks;
    affine->derivation = 0; /* until it is whole */
    ORR_TRY(orr_mobility_form(&affine->mobility, system, most_entries));
    affine->is_dense = affine->mobility.entry_count > most_entries;
    affine->derivation = system->mechanism->derivations;
    return ORR_OK;
}

orr_status orr_affine_take(orr_affine *affine, orr_system *system, double time, bool afresh,
                           int64_t *evaluations) {
    const orr_mechanism *m = system->mechanism;
    ORR_TRY(afresh ? list_tables(affine, system) : ORR_OK);
    ORR_TRY(orr_derivative(system, time, system->state.y, affine->rates));
    ++*evaluations;
    memcpy(affine->constant, orr_velocities(system, affine->rates), (size_t)affine->count * sizeof(double));
    bool is_reshaped = locks_have_changed(affine, m) || affine->derivation != m->derivations;
    ORR_TRY(is_reshaped ? invert_mass(affine, system) : ORR_OK);
    if (affine->is_dense) {
        return ORR_OK;
    }
    gather_diagonals(affine, system);
    affine->oscillator = find_oscillator(affine);
    affine->pace = bound_pace(affine);
    if (is_reshaped || afresh) {
        *evaluations += affine->table_count;
        ORR_TRY(find_gains(affine, system, time, (const double *)affine->constant));
    }
    subtract_terms(affine, system, time);
    return ORR_OK;
}
