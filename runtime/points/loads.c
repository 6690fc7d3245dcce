/* Gathering the loads on sets, and reading their variables and energies. */
#include <string.h>

#include "points/bodies.h"
#include "points/links.h"

void orr_points_begin_forces(orr_system *system) {
    ORR_EACH_SET(set, system) {
        memset(set->shared_load, 0, sizeof set->shared_load);
        set->has_loads = false;
    }
}

double *orr_set_loads(orr_point_set *set) {
    if (!set->has_loads) {
        memset(set->loads, 0, sizeof(double) * set->count * set->width);
        set->has_loads = true;
    }
    return set->loads;
}

double orr_set_load(const orr_point_set *set, int point, int coordinate) {
    return set->shared_load[coordinate] + (set->has_loads ? set->loads[orr_slot(set, point, coordinate)] : 0);
}

static void add_point_gravity(const orr_system *system, orr_point_set *set) {
    const double *x = orr_set_positions(set, system->now.y);
    double *loads = orr_set_loads(set);
    for (int i = 0; i < set->count; i++) {
        orr_vec3 weight = orr_scale(orr_gravity_at(&system->gravity, orr_translation(set, x, i)),
                                    orr_weight(&set->weights[0], i));
        for (int c = 0; c < set->dimensions; c++) {
            loads[orr_slot(set, i, c)] += weight.e[c];
        }
    }
}

void orr_points_end_forces(orr_system *system) {
    ORR_EACH_SET(set, system) {
        orr_links_push(system, set); /* before gravity, which the mechanism applies to its own parts */
        if (system->gravity.mu != 0) {
            add_point_gravity(system, set);
        }
    }
}

orr_status orr_points_read(orr_system *system, orr_variable variable, double *value) {
    const orr_point_set *set = &system->points->sets[variable.index];
    int width = variable.code == ORR_VAR_SET_POSITION ? set->position_width : set->width;
    int point = variable.element / width, c = variable.element % width;
    if (variable.code == ORR_VAR_SET_POSITION) {
        *value = orr_set_positions(set, system->now.y)[orr_slot(set, point, c)];
    } else if (variable.code == ORR_VAR_SET_VELOCITY) {
        *value = orr_set_velocities(system, set, system->now.y)[orr_slot(set, point, c)];
    } else {
        *value = orr_set_load(set, point, c) +
                 orr_gravity_along(system, set, c) * orr_weight(&set->weights[c], point);
    }
    return ORR_OK;
}

static double kinetic_energy(const orr_point_set *set, const double *x, const double *v, int point) {
    double twice = 0;
    for (int c = 0; c < orr_uncoupled_width(set); c++) {
        double speed = v[orr_slot(set, point, c)];
        twice += orr_weight(&set->weights[c], point) * speed * speed;
    }
    if (set->tumbles) {
        orr_vec3 w = orr_body_spin(set, v, point);
        twice += orr_dot(w, orr_body_momentum(set, x, point, w));
    }
    return twice / 2;
}

void orr_points_add_energy(orr_system *system, double *kinetic, double *potential) {
    ORR_EACH_SET(set, system) {
        const double *x = orr_set_positions(set, system->now.y);
        const double *v = orr_set_velocities(system, set, system->now.y);
        for (int i = 0; i < set->count; i++) {
            if (set->roles[i] != ORR_POINT_JOINED) {
                *kinetic += kinetic_energy(set, x, v, i);
                *potential += orr_weight(&set->weights[0], i) *
                              orr_gravity_potential(&system->gravity, orr_translation(set, x, i));
            }
        }
    }
}
