/* Coulomb friction on a coordinate. Sliding, it is a force. Stuck, it is a lock, which holds exactly. */
#include <float.h>

#include "elements/law.h"
#include "math/order.h"
#include "tree/locks.h"

/* A joint lets go a hair above its breakaway load, so that it then surely accelerates the right way. */
static const double HAIR = 1e-12;

/* Parts of the acceleration that the friction alone would give: a joint that has been let go and moves the
 * wrong way by less than the first is rounding; by more than the second, it has no sound mode. */
static const double ROUNDING = 1e-7, JAMMED = 1e-4;

enum { TICKS = 16 }; /* of the clock, within which a crossing is located */

typedef struct {
    orr_coordinate on;
    int limit;    /* the signal */
    double slope; /* of the limit against the normal load: mu, times the radius for an angle */
    double breakaway;
} friction;

typedef struct {
    int direction; /* of sliding; 0 while stuck */
} friction_mode;

static const orr_parameter PARAMETERS[] = {ORR_PARAMETER(friction, on, COORDINATE),
                                           ORR_PARAMETER(friction, limit, INDEX),
                                           ORR_PARAMETER(friction, slope, NUMBER),
                                           ORR_PARAMETER(friction, breakaway, NUMBER),
                                           {0}};

static int *direction_of(const orr_element *element) {
    return &((friction_mode *)element->mode)->direction;
}

static orr_status init(orr_system *system, orr_element *element) {
    (void)system;
    const friction *law = element->law;
    element->loaded = law->slope > 0 ? &law->on : NULL;
    return ORR_OK;
}

static orr_status sliding_load(orr_system *system, const orr_element *element, double *load) {
    const friction *law = element->law;
    ORR_TRY(orr_signal_value(system, law->limit, load));
    *load += element->loaded ? law->slope * element->normal_load : 0;
    return ORR_OK;
}

static orr_status add_force(orr_system *system, const orr_element *element) {
    const friction *law = element->law;
    double load;
    ORR_TRY(sliding_load(system, element, &load));
    if (*direction_of(element) != 0) {
        orr_joint_push(system, law->on.u, -*direction_of(element) * load);
    } else {
        orr_joint_add_capacity(system, law->on, law->breakaway * orr_greater(load, 0));
    }
    return ORR_OK;
}

static bool is_affine(const orr_system *system, const orr_element *element) {
    return !element->loaded && orr_signal_is_constant(system, ((const friction *)element->law)->limit);
}

/* The load that it bears now, and the most that it can hold. */
static orr_status bear(orr_system *system, const orr_element *element, double *borne, double *capacity) {
    const friction *law = element->law;
    double load;
    ORR_TRY(orr_need(system, ORR_LEVEL_ACCELERATION));
    ORR_TRY(sliding_load(system, element, &load));
    *capacity = law->breakaway * orr_greater(load, 0);
    *borne = *direction_of(element) != 0 ? *direction_of(element) * load
                                         : orr_joint_held_load(system, law->on, false, *capacity);
    return ORR_OK;
}

/* The rate that a load takes away in less time than the clock can tell. */
static double fleeting_rate(const orr_system *system, const friction *law, double load) {
    double clock = orr_greater(fabs(system->now.time), system->now.time - system->start_time);
    double braked = load * orr_link_mobility(system, law->on.link) * TICKS * DBL_EPSILON * clock;
    return isfinite(braked) ? braked : 0;
}

/* A joint that has only just let go has rounding for a rate, if others in its loop still hold it or if it is
 * balanced on its limit, as each of a stack of like joints is. */
static orr_status rate_rounding(orr_system *system, const orr_element *element, double *rounding) {
    const friction *law = element->law;
    double load;
    ORR_TRY(sliding_load(system, element, &load));
    *rounding =
        orr_greater(orr_link_rate_rounding(system, law->on.link) / 2, fleeting_rate(system, law, load) / 4);
    return ORR_OK;
}

enum { FIRST_GUARD, SECOND_GUARD, LIMIT_GUARD, GUARDS };

static orr_status guards(orr_system *system, const orr_element *element, orr_guard *guards) {
    const friction *law = element->law;
    double limit = NAN, rate = orr_coordinate_rate(system, law->on);
    int direction = *direction_of(element);
    if (!orr_signal_is_constant(system, law->limit)) {
        ORR_TRY(orr_signal_value(system, law->limit, &limit));
    }
    orr_put_positive_guard(&guards[LIMIT_GUARD], limit, ORR_GUARD_ELEMENT);
    orr_put_positive_guard(&guards[SECOND_GUARD], NAN, ORR_GUARD_ELEMENT);
    if (orr_joint_is_driven(system, law->on)) { /* a drive may come to a halt, and stay there */
        guards[FIRST_GUARD] = (orr_guard){direction ? direction * rate : rate, direction ? DBL_MIN : 0,
                                          direction ? INFINITY : 0, .kind = ORR_GUARD_ELEMENT};
    } else if (direction != 0) {
        guards[FIRST_GUARD] = orr_rate_guard(system, law->on, direction, ORR_GUARD_ELEMENT);
        ORR_TRY(system->moves_slowly ? ORR_OK
                                     : rate_rounding(system, element, &guards[FIRST_GUARD].rounding));
    } else if (system->moves_slowly) {
        guards[FIRST_GUARD] = ORR_NO_GUARD;
    } else {
        double held, capacity;
        ORR_TRY(bear(system, element, &held, &capacity));
        orr_put_positive_guard(&guards[FIRST_GUARD], capacity * (1 + 2 * HAIR) - held, ORR_GUARD_ELEMENT);
        orr_put_positive_guard(&guards[SECOND_GUARD], capacity * (1 + 2 * HAIR) + held, ORR_GUARD_ELEMENT);
    }
    return ORR_OK;
}

/* A fleeting rate that a blow has given is rest. Were it a slip, its end would overshoot by as much again,
 * and joints that jog each other would never all come to rest. One that is gathering speed must be left to.
 */
static orr_status follow(orr_system *system, const orr_element *element, bool has_jumped) {
    const friction *law = element->law;
    double limit, rate = orr_coordinate_rate(system, law->on);
    ORR_TRY(orr_signal_value(system, law->limit, &limit));
    if (limit < 0) {
        return orr_fail(system, element->owner, "at t = %.9g the limit of %s falls below 0", system->now.time,
                        orr_name(system, element->owner));
    }
    int *direction = direction_of(element);
    if (system->moves_slowly && !has_jumped && !orr_joint_is_driven(system, law->on)) {
        /* One that has let go may stand still, waiting for others in its loop. */
        orr_set_mode(system, direction, *direction * rate < 0 ? 0 : *direction);
        return ORR_OK;
    }
    double load = limit + (element->loaded ? law->slope * element->normal_load : 0);
    bool has_turned = !has_jumped && *direction * rate <= 0;
    bool rests = !orr_joint_is_driven(system, law->on) &&
                 (has_turned || orr_joint_is_at_rest(system, law->on) ||
                  ((has_jumped || *direction == 0) && fabs(rate) <= fleeting_rate(system, law, load)));
    orr_set_mode(system, direction, rests ? 0 : orr_sign(rate));
    if (rests) {
        orr_joint_arrest(system, law->on, element->owner);
        orr_joint_brake(system, law->on, load, 0);
    }
    return ORR_OK;
}

static void lock(orr_system *system, const orr_element *element) {
    if (*direction_of(element) == 0) {
        orr_joint_lock(system, ((const friction *)element->law)->on, false, element->owner);
    }
}

/* Stuck, by how much it is overloaded. Let go from rest, by how much it accelerates against its direction. */
static orr_status misfit(orr_system *system, const orr_element *element, bool switched_last, double *misfit) {
    const friction *law = element->law;
    int direction = *direction_of(element);
    if (orr_coordinate_rate(system, law->on) != 0 || orr_joint_is_driven(system, law->on)) {
        return ORR_OK;
    }
    double borne, capacity;
    ORR_TRY(bear(system, element, &borne, &capacity));
    if (direction == 0) {
        *misfit = fabs(borne) > capacity * (1 + HAIR) ? fmin(fabs(borne) / capacity, 1e300) : 0;
        return ORR_OK;
    }
    double backwards = -direction * orr_coordinate_acceleration(system, law->on);
    double own = capacity * orr_link_mobility(system, law->on.link);
    if (switched_last && element->loaded && backwards > JAMMED * own) {
        return orr_fail(system, element->owner,
                        "at t = %.9g %s has jammed: %s can neither hold it nor let it slide",
                        system->now.time, orr_joint_name(system, law->on), orr_name(system, element->owner));
    }
    *misfit = !switched_last && backwards > ROUNDING * own ? 0.5 : 0;
    return ORR_OK;
}

static void switch_mode(orr_system *system, const orr_element *element) {
    const friction *law = element->law;
    int *direction = direction_of(element);
    orr_set_mode(system, direction,
                 *direction != 0 ? 0 : orr_sign(orr_joint_held_load(system, law->on, false, 1)));
}

static const char *const VARIABLES[] = {"f", "stuck", NULL};

static orr_status read_variable(orr_system *system, const orr_element *element, int which, double *value) {
    double capacity;
    *value = *direction_of(element) == 0;
    return which == 0 ? bear(system, element, value, &capacity) : ORR_OK;
}

static const orr_element_type TYPE = {
    .name = "friction",
    .size = sizeof(friction),
    .parameters = PARAMETERS,
    .variables = VARIABLES,
    .mode_size = sizeof(friction_mode),
    .guard_count = GUARDS,
    .init = init,
    .add_force = add_force,
    .is_affine = is_affine,
    .read = read_variable,
    .guards = guards,
    .follow = follow,
    .lock = lock,
    .misfit = misfit,
    .switch_mode = switch_mode,
};
ORR_REGISTER_ELEMENT(TYPE);
