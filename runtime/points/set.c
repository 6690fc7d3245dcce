/* Making sets, giving them their place in the state, and starting them. */
#include "points/set.h"

#include <string.h>

static const struct {
    int position_width, width, dimensions;
} shapes[] = {[ORR_VEC3] = {3, 3, 3}, [ORR_RIGID3] = {7, 6, 3}, [ORR_RIGID2] = {3, 3, 2}};

orr_point_set *orr_add_set(orr_system *system, orr_template template, int count, int owner) {
    orr_pool *pool = &system->pool;
    orr_points *points = system->points ? system->points : ORR_NEW(pool, 1, orr_points);
    orr_point_set *sets =
        points ? orr_reserve(pool, points->sets, (size_t)points->count + 1, sizeof *sets) : NULL;
    if (!sets) {
        return NULL;
    }
    system->points = points;
    points->sets = sets;
    orr_point_set set = {
        .template = template,
        .owner = owner,
        .count = count,
        .position_width = shapes[template].position_width,
        .width = shapes[template].width,
        .dimensions = shapes[template].dimensions,
        .roles = ORR_NEW(pool, count, unsigned char),
        .held = orr_alloc_raw(pool, (size_t)count, sizeof(int)),
        .loads = orr_alloc_raw(pool, (size_t)count, shapes[template].width * sizeof(double)),
    };
    if (!set.roles || !set.held || !set.loads) {
        return NULL;
    }
    sets[points->count] = set;
    return &sets[points->count++];
}

void orr_set_weigh(orr_system *system, orr_point_set *set, double *masses, double mass,
                   const double *moments) {
    orr_free(&system->pool, set->masses);
    set->masses = masses;
    for (int c = 0; c < set->width; c++) {
        bool has_own = moments && c >= set->dimensions;
        set->weights[c] =
            has_own ? (orr_weights){NULL, moments[c - set->dimensions]} : (orr_weights){masses, mass};
    }
    set->tumbles =
        set->template == ORR_RIGID3 && moments && (moments[0] != moments[1] || moments[0] != moments[2]);
}

static void hold(orr_point_set *set, int point, orr_role role) {
    if (set->roles[point] == ORR_POINT_FREE) {
        set->held[set->held_count++] = point;
    }
    set->roles[point] = role;
}

void orr_set_fix(orr_point_set *set, int point) {
    hold(set, point, ORR_POINT_FIXED);
}

orr_status orr_set_join(orr_system *system, orr_point_set *set, int point, int port) {
    orr_point_link *links =
        orr_reserve(&system->pool, set->links, (size_t)set->link_count + 1, sizeof *links);
    if (!links) {
        return ORR_NO_MEMORY;
    }
    set->links = links;
    links[set->link_count++] = (orr_point_link){point, port};
    hold(set, point, ORR_POINT_JOINED);
    return ORR_OK;
}

void orr_points_place(orr_system *system) {
    orr_layout *layout = &system->layout;
    ORR_EACH_SET(set, system) {
        set->first_position = layout->positions;
        set->first_velocity = layout->velocities;
        layout->positions += set->count * set->position_width;
        layout->velocities += set->count * set->width;
    }
}

static double grid_coordinate(const orr_grid *grid, int point, int axis) {
    for (int before = 0; before < axis; before++) {
        point /= grid->n[before];
    }
    int place = point % grid->n[axis];
    double share = place == 0 ? 0 : (double)place / (grid->n[axis] - 1);
    return grid->min[axis] + share * (grid->max[axis] - grid->min[axis]);
}

double orr_set_start_position(const orr_point_set *set, int point, int coordinate) {
    if (set->start_positions) {
        return set->start_positions[point * set->position_width + coordinate];
    }
    if (coordinate >= set->dimensions) {
        return coordinate == ORR_TURN + 3; /* the quaternion of no rotation */
    }
    return set->grid.n[0] > 0 ? grid_coordinate(&set->grid, point, coordinate) : 0;
}

void orr_points_seed(orr_system *system, double *y) {
    ORR_EACH_SET(set, system) {
        double *x = orr_set_positions(set, y), *v = orr_set_velocities(system, set, y);
        for (int c = 0; c < set->position_width; c++) {
            for (int i = 0; i < set->count; i++) {
                x[orr_slot(set, i, c)] = orr_set_start_position(set, i, c);
            }
        }
        memset(v, 0, sizeof *v * set->count * set->width);
        for (int i = 0; set->start_velocities && i < set->count; i++) {
            orr_scatter(set, v, i, 0, set->width, &set->start_velocities[(ptrdiff_t)i * set->width]);
        }
        orr_set_clear_held(set, orr_velocities(system, y));
    }
}

void orr_set_clear_held(const orr_point_set *set, double *v) {
    static const double rest[ORR_WIDEST];
    for (int k = 0; k < set->held_count; k++) {
        orr_scatter(set, v + set->first_velocity, set->held[k], 0, set->width, rest);
    }
}

void orr_points_mark_held(const orr_system *system, bool *is_free) {
    ORR_EACH_SET(set, system) {
        for (int c = 0; c < set->width; c++) {
            for (int k = 0; k < set->held_count; k++) {
                is_free[set->first_velocity + orr_slot(set, set->held[k], c)] = false;
            }
        }
    }
}

int orr_points_owner(const orr_system *system, int entry) {
    int velocity = entry - system->layout.positions, owner = ORR_NONE;
    ORR_EACH_SET(set, system) {
        if (velocity < 0 ? entry >= set->first_position : velocity >= set->first_velocity) {
            owner = set->owner;
        }
    }
    return owner;
}

int orr_points_freedoms(const orr_system *system) {
    int freedoms = 0;
    ORR_EACH_SET(set, system) {
        freedoms += (set->count - set->held_count) * set->width;
    }
    return freedoms;
}

double orr_points_mass(const orr_system *system) {
    double mass = 0;
    ORR_EACH_SET(set, system) {
        if (!set->masses) {
            mass += (set->count - set->link_count) * set->weights[0].mean;
            continue;
        }
        for (int i = 0; i < set->count; i++) {
            mass += set->roles[i] == ORR_POINT_JOINED ? 0 : set->masses[i];
        }
    }
    return mass;
}
