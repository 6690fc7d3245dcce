/* A rigid stop on a coordinate: an impulse by Newton's law of restitution, and a lock while it is pressed. */
#include <float.h>

#include "elements/law.h"
#include "tree/locks.h"

typedef struct {
    orr_coordinate on;
    double min, max; /* either may be infinite */
    double restitution;
} rigid_stop;

typedef struct {
    int side; /* that is closed: -1 for min, 1 for max, or 0 */
} stop_mode;

static const orr_parameter PARAMETERS[] = {ORR_PARAMETER(rigid_stop, on, COORDINATE),
                                           ORR_PARAMETER(rigid_stop, min, NUMBER),
                                           ORR_PARAMETER(rigid_stop, max, NUMBER),
                                           ORR_PARAMETER(rigid_stop, restitution, NUMBER),
                                           {0}};

static int *side_of(const orr_element *element) {
    return &((stop_mode *)element->mode)->side;
}

static double limit_on(const rigid_stop *law, int side) {
    return side < 0 ? law->min : law->max;
}

static double depth_on(const orr_system *system, const rigid_stop *law, int side) {
    return side * (orr_coordinate_value(system, law->on) - limit_on(law, side));
}

static double largest_limit(const rigid_stop *law) {
    return fmax(isinf(law->min) ? 0 : fabs(law->min), isinf(law->max) ? 0 : fabs(law->max));
}

/* Of the coordinate. One that constraints hold has their rounding, even at a limit of 0. */
static double rounding_of(const orr_system *system, const rigid_stop *law) {
    return DBL_EPSILON * fmax(largest_limit(law), orr_joint_is_constrained(system, law->on));
}

/* A distance that is lost in the roundings of many operations. */
static double resolution_of(const orr_system *system, const rigid_stop *law) {
    return 256 * rounding_of(system, law);
}

/* How far a drive, or a start value, may overstep: one that just reaches the stop does so by its own error.
 */
static double slack(const orr_system *system, const rigid_stop *law) {
    return fmin(fmax(10 * system->tolerance, 1e-9), 1e-4) *
               fmax(largest_limit(law), orr_size_so_far(system, law->on.q)) +
           1e-300;
}

/* It applies no force of its own: its load is the lock's. */
static bool is_idle(const orr_system *system, const orr_element *element) {
    (void)system, (void)element;
    return true;
}

static double load_of(const orr_system *system, const orr_element *element) {
    return *side_of(element) != 0
               ? orr_joint_held_load(system, ((const rigid_stop *)element->law)->on, true, 0)
               : 0;
}

/* Constraints take a coordinate that has bounced part of the way back into the stop. It may go only a
 * rounding deeper than that, or each bounce would sink by a factor more than the last. */
static double allowed_depth(const orr_system *system, const rigid_stop *law) {
    if (orr_joint_is_driven(system, law->on)) {
        return 2 * slack(system, law);
    }
    double depth = orr_joint_is_constrained(system, law->on)
                       ? fmax(depth_on(system, law, -1), depth_on(system, law, 1))
                       : 0;
    return 4 * rounding_of(system, law) + fmin(fmax(depth, 0), slack(system, law));
}

static orr_status guards(orr_system *system, const orr_element *element, orr_guard *guards) {
    const rigid_stop *law = element->law;
    if (*side_of(element) != 0) {
        ORR_TRY(orr_need(system, ORR_LEVEL_ACCELERATION));
        *guards = law->min == law->max || system->moves_slowly
                      ? ORR_NO_GUARD
                      : orr_sign_guard(load_of(system, element), *side_of(element), ORR_GUARD_ELEMENT);
        return ORR_OK;
    }
    double rounding = allowed_depth(system, law);
    *guards = (orr_guard){orr_coordinate_value(system, law->on),
                          law->min,
                          law->max,
                          rounding,
                          .kind = ORR_GUARD_ELEMENT,
                          .entry = law->on.q,
                          .gain = 1};
    return ORR_OK;
}

/* A gap that does not count against the tolerance. */
static double least_gap(const orr_system *system, const rigid_stop *law, int side) {
    return fmax(1e-4 * system->tolerance * orr_size_so_far(system, law->on.q),
                64 * DBL_EPSILON * fabs(limit_on(law, side)));
}

/* Sets to 0 a speed of leaving whose flight would be too slow, too low or too brief to count against the
 * tolerance. In a loop it must also clear the `depth` by which the last one overshot. */
static orr_status drop_small_flight(orr_system *system, const rigid_stop *law, int side, double depth,
                                    double *speed) {
    if (*speed == 0) {
        return ORR_OK;
    }
    orr_status status = orr_need(system, ORR_LEVEL_ACCELERATION);
    double pull = status == ORR_OK ? side * orr_coordinate_acceleration(system, law->on) : 0;
    double flight = pull > 0 ? 2 * *speed / pull : INFINITY;
    double lowest =
        fmax(least_gap(system, law, side), orr_joint_is_constrained(system, law->on) ? 16 * depth : 0);
    double briefest =
        fmax(1e-9 * fabs(system->now.time - system->start_time), 1e3 * DBL_EPSILON * fabs(system->now.time));

    /* A fixed step finds an impact late, with up to a step's gain of speed, which could keep it bouncing. */
    briefest = fmax(briefest, fmin(4 / (1 - law->restitution), 100) * system->fixed_step);
    if (*speed <= system->tolerance * orr_size_so_far(system, system->layout.positions + law->on.u) ||
        flight * *speed / 4 <= lowest || flight <= briefest) {
        *speed = 0;
    }
    return status == ORR_RETRY ? ORR_OK : status;
}

static orr_status follow_drive(orr_system *system, const orr_element *element) {
    const rigid_stop *law = element->law;
    for (int side = -1; side <= 1; side += 2) {
        if (depth_on(system, law, side) > slack(system, law)) {
            return orr_fail(system, element->owner,
                            "at t = %.9g the drive of %s pushes it through %s, whose %s is %.9g",
                            system->now.time, orr_joint_name(system, law->on),
                            orr_name(system, element->owner), side < 0 ? "min" : "max", limit_on(law, side));
        }
    }
    return ORR_OK;
}

/* Stops that strike in turn, ever faster, come to be closed together by this margin. */
static bool touches(const orr_system *system, const rigid_stop *law, int side) {
    return depth_on(system, law, side) >= -least_gap(system, law, side) && isfinite(limit_on(law, side));
}

/* Newton's law in Moreau's form, which also bounds a stop that is being left: a joint blow then adds no
 * energy. */
static orr_status follow_side(orr_system *system, const orr_element *element, int side, bool *rests) {
    const rigid_stop *law = element->law;
    double depth = depth_on(system, law, side), speed = side * orr_coordinate_rate(system, law->on);
    system->now.y[law->on.q] = limit_on(law, side);
    bool was_closed = *side_of(element) == side;
    *rests = orr_joint_is_at_rest(system, law->on) || (system->moves_slowly && (speed > 0 || was_closed));
    double leaving = *rests ? 0 : speed < 0 ? -speed : law->min < law->max ? law->restitution * speed : 0;
    ORR_TRY(system->moves_slowly ? ORR_OK : drop_small_flight(system, law, side, depth, &leaving));
    *rests |= speed < 0 && leaving == 0;
    orr_joint_bound_rate(system, law->on, side, speed < 0 ? law->restitution * leaving : -leaving,
                         speed > 0 && !*rests, element->owner);
    if (*rests) {
        orr_joint_arrest(system, law->on, element->owner);
    }
    double pressure = *rests && was_closed ? side * orr_joint_last_load(system, law->on) : 0;
    orr_joint_brake(system, law->on, fmax(pressure, 0), resolution_of(system, law));
    return ORR_OK;
}

/* After a command the loops are closed with the locks released, which may lift a closed stop by rounding. */
static bool stays_closed(const orr_system *system, const orr_element *element, int side) {
    return *side_of(element) == side &&
           orr_joint_is_constrained(system, ((const rigid_stop *)element->law)->on) &&
           depth_on(system, element->law, side) >= -resolution_of(system, element->law);
}

static orr_status follow(orr_system *system, const orr_element *element, bool has_jumped) {
    (void)has_jumped;
    const rigid_stop *law = element->law;
    if (orr_joint_is_driven(system, law->on)) {
        return follow_drive(system, element);
    }
    int closed = 0;
    for (int side = -1; side <= 1; side += 2) {
        bool rests = false;
        ORR_TRY(touches(system, law, side) || stays_closed(system, element, side)
                    ? follow_side(system, element, side, &rests)
                    : ORR_OK);
        closed = rests ? side : closed;
    }
    orr_set_mode(system, side_of(element), closed);
    return ORR_OK;
}

static void lock(orr_system *system, const orr_element *element) {
    if (*side_of(element) != 0) {
        orr_joint_lock(system, ((const rigid_stop *)element->law)->on, true, element->owner);
    }
}

/* The side that an open stop is resting on and accelerating into, or 0. */
static int pressed_side(const orr_system *system, const rigid_stop *law) {
    double acceleration = orr_coordinate_acceleration(system, law->on);
    int side = fabs(acceleration) > orr_joint_held_rounding(system, law->on) ? orr_sign(acceleration) : 0;
    return side != 0 && orr_coordinate_rate(system, law->on) == 0 && touches(system, law, side) ? side : 0;
}

/* A stop cannot pull at all, so it is settled before any friction. */
static orr_status misfit(orr_system *system, const orr_element *element, bool switched_last, double *misfit) {
    const rigid_stop *law = element->law;
    if (*side_of(element) != 0) {
        *misfit = law->min < law->max && *side_of(element) * load_of(system, element) < 0 ? INFINITY : 0;
    } else if (!switched_last && !orr_joint_is_driven(system, law->on)) {
        *misfit = pressed_side(system, law) != 0 ? 0.75 : 0;
    }
    return ORR_OK;
}

static void switch_mode(orr_system *system, const orr_element *element) {
    orr_set_mode(system, side_of(element), *side_of(element) != 0 ? 0 : pressed_side(system, element->law));
}

static bool find_excess(const orr_system *system, const orr_element *element, orr_limit *limit) {
    const rigid_stop *law = element->law;
    int side = depth_on(system, law, -1) > 0 ? -1 : 1;
    *limit = (orr_limit){law->on.joint, law->on.freedom, limit_on(law, side), side < 0 ? "min" : "max"};
    return depth_on(system, law, side) > slack(system, law) + 1e-14;
}

static const char *const VARIABLES[] = {"f", NULL};

static orr_status read_variable(orr_system *system, const orr_element *element, int which, double *value) {
    (void)which;
    *value = load_of(system, element);
    return ORR_OK;
}

static const orr_element_type TYPE = {
    .name = "rigid_stop",
    .size = sizeof(rigid_stop),
    .parameters = PARAMETERS,
    .variables = VARIABLES,
    .mode_size = sizeof(stop_mode),
    .guard_count = 1,
    .is_idle = is_idle,
    .read = read_variable,
    .guards = guards,
    .follow = follow,
    .lock = lock,
    .misfit = misfit,
    .switch_mode = switch_mode,
    .find_excess = find_excess,
};
ORR_REGISTER_ELEMENT(TYPE);
