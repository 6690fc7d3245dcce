/* Searches a step for the first time at which a guard leaves its bounds.
 *
 * A guard can dip out and return between any two samples, as a distance does when a ball flies through a
 * post. So each piece of the step is described by a quartic, whose two highest terms bound its error. A
 * stretch is clear only where the quartic stays further inside the bounds than that; the rest is sampled
 * again, more finely, until it is clear or holds a plain crossing. */
#ifndef ORR_INTEGRATE_EVENTS_GUARDS_H
#define ORR_INTEGRATE_EVENTS_GUARDS_H

#include "integrate/events/quartic.h"
#include "integrate/method.h"
#include "model/guard.h"
#include "state/system.h"

typedef struct orr_run orr_run;

typedef struct {
    orr_guard guard;          /* as at the start of the search */
    double values[ORR_NODES]; /* at the present piece's nodes */
    double end_value;         /* at the step's end */
    double offset;            /* of a guard that is tied to an entry of y */
    double band;              /* so far past a bound is still noise */
    bool is_located;          /* its crossing is known, and the search is for an earlier one */

    /* Tiny pieces in this step that it has left in doubt, and the least error among them. */
    int doubts;
    double least_error;

    /* Its crossings so far, to tell when they pile up. */
    double last_time, last_bound;
    int last_side, crowded;
} orr_guard_track;

typedef struct {
    orr_guard_set set;
    orr_guard_track *tracks;
    orr_guard *sample;
    int count;
    bool has_features;
    uint64_t revision; /* of the system's guards */
    double known_time; /* at which the tracks' guards were read, or NaN */
    double length;     /* that the next piece may have; 0 if nothing is known of that */
} orr_guard_search;

/* The guard `index` is within its bounds at `near`, and past that on `side` at `far`, a few ulps later. */
typedef struct {
    int index, side; /* ORR_NONE for no crossing */
    double near, far;
    double overshoot; /* of its value, at `far` */
} orr_guard_crossing;

/* Makes room for the guards that there now are. With `afresh`, or if those have changed, forgets their past.
 */
orr_status orr_guards_prepare(orr_system *system, orr_guard_search *search, bool afresh);

/* Call it when modes or states have changed. */
static inline void orr_guards_forget(orr_guard_search *search) {
    search->known_time = NAN;
}

/* Searches the last step between two times. */
orr_status orr_guards_find(orr_run *run, orr_guard_search *search, double from, double to,
                           bool heeds_features, orr_guard_crossing *crossing);

/* Narrows a corridor from the last good state to where no guard can cross. False if the state does not tell.
 */
bool orr_guards_narrow(const orr_run *run, const orr_guard_search *search, const orr_corridor *corridor);

/* Once the run has moved on inside that. */
void orr_guards_catch_up(const orr_run *run, orr_guard_search *search);

/* Whether a guard is past its bounds at the last good state. */
orr_status orr_guards_are_passed(orr_run *run, orr_guard_search *search, bool *are_passed);

#endif
