/* A set of points or rigid bodies. Its positions, velocities and loads are each one array for each
 * coordinate: all the x, then all the y, and so on. */
#ifndef ORR_POINTS_SET_H
#define ORR_POINTS_SET_H

#include "math/arrays.h"
#include "points/points.h"

typedef enum { ORR_VEC3, ORR_RIGID3, ORR_RIGID2 } orr_template;

/* A held point is fixed or joined: the set does not move it. One that is both counts as joined. */
typedef enum { ORR_POINT_FREE, ORR_POINT_FIXED, ORR_POINT_JOINED } orr_role;

/* A Rigid3's quaternion and angular velocity start at ORR_TURN; a Rigid2's angle and its rate are ORR_ANGLE.
 */
enum { ORR_ANGLE = 2, ORR_TURN = 3, ORR_WIDEST = 6 };

/* Points numbered i + n[0] (j + n[1] k). */
typedef struct {
    int n[3];
    double min[3], max[3];
} orr_grid;

/* A point that is a part of the mechanism, and the port that it mirrors. */
typedef struct {
    int point, port;
} orr_point_link;

typedef struct {
    orr_template template;
    int owner, count;
    int position_width, width; /* numbers in one position; in one velocity or load */
    int dimensions;            /* how many of either are a translation */
    int first_position, first_velocity;

    /* Point by point. Without the first, points start on the grid, or else at the origin. */
    double *start_positions, *start_velocities;
    orr_grid grid;

    double *masses;                  /* null if they are equal */
    orr_weights weights[ORR_WIDEST]; /* for each velocity coordinate; a body's moments are in its own axes */
    bool tumbles;                    /* whether the three moments differ */

    unsigned char *roles;
    int *held, held_count;
    orr_point_link *links;
    int link_count;

    /* The applied loads, without uniform gravity: one for all points, and `loads` if `has_loads`. A set
     * that is loaded evenly never touches that array. */
    double shared_load[ORR_WIDEST], *loads;
    bool has_loads;
} orr_point_set;

typedef struct orr_points {
    orr_point_set *sets;
    int count;
    bool is_reversed; /* the order in which the next step goes through a set */
} orr_points;

/* A new set of free points at the origin, valid until the next is added; null without memory. */
orr_point_set *orr_add_set(orr_system *system, orr_template template, int count, int owner);

/* Takes over `masses`, a block of the system's pool or null; `mass` is their mean. Without `moments`, each
 * equals the mass. */
void orr_set_weigh(orr_system *system, orr_point_set *set, double *masses, double mass,
                   const double *moments);

void orr_set_fix(orr_point_set *set, int point);
orr_status orr_set_join(orr_system *system, orr_point_set *set, int point, int port);

double orr_set_start_position(const orr_point_set *set, int point, int coordinate);

/* Zeroes the held points' entries in an array over the system's velocities. */
void orr_set_clear_held(const orr_point_set *set, double *v);

/* The array that a field adds to, cleared at its first use in a pass. */
double *orr_set_loads(orr_point_set *set);

/* What has been applied to a point so far, without uniform gravity. */
double orr_set_load(const orr_point_set *set, int point, int coordinate);

static inline orr_point_set *orr_set_of(const orr_system *system, const orr_element *field) {
    return &system->points->sets[field->set];
}

/* The leading velocity coordinates that each have a mass or moment of their own. */
static inline int orr_uncoupled_width(const orr_point_set *set) {
    return set->tumbles ? set->dimensions : set->width;
}

/* Uniform gravity's share in the rate of a velocity coordinate. */
static inline double orr_gravity_along(const orr_system *system, const orr_point_set *set, int coordinate) {
    return coordinate < set->dimensions ? system->gravity.uniform.e[coordinate] : 0;
}

/* The place of a point's coordinate within one of its set's arrays. */
static inline int orr_slot(const orr_point_set *set, int point, int coordinate) {
    return coordinate * set->count + point;
}

static inline double *orr_set_positions(const orr_point_set *set, double *y) {
    return y + set->first_position;
}

static inline double *orr_set_velocities(const orr_system *system, const orr_point_set *set, double *y) {
    return orr_velocities(system, y) + set->first_velocity;
}

/* A point's `width` coordinates from `first` on, out of one of the set's arrays and into it. */
static inline void orr_gather(const orr_point_set *set, const double *array, int point, int first, int width,
                              double *to) {
    for (int c = 0; c < width; c++) {
        to[c] = array[orr_slot(set, point, first + c)];
    }
}

static inline void orr_scatter(const orr_point_set *set, double *array, int point, int first, int width,
                               const double *from) {
    for (int c = 0; c < width; c++) {
        array[orr_slot(set, point, first + c)] = from[c];
    }
}

/* The translation in a point's position, velocity or load. */
static inline orr_vec3 orr_translation(const orr_point_set *set, const double *array, int point) {
    double z = set->dimensions == 3 ? array[orr_slot(set, point, 2)] : 0;
    return orr_vec(array[point], array[orr_slot(set, point, 1)], z);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared */
#define ORR_EACH_SET(set, system)                                                                            \
    for (orr_point_set *set = (system)->points->sets;                                                        \
         set < (system)->points->sets + (system)->points->count; set++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
