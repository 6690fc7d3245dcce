/* The driver, the same for every method. It chooses where steps must end, and looks through each one for
 * crossings, rows and measures. Callbacks and RESTARTs are the host's, between two calls of orr_run_advance.
 */
#ifndef ORR_INTEGRATE_RUN_H
#define ORR_INTEGRATE_RUN_H

#include "integrate/events/guards.h"
#include "integrate/events/measure.h"
#include "integrate/events/watch.h"
#include "integrate/instant.h"
#include "integrate/method.h"
#include "integrate/pole.h"
#include "integrate/schedule.h"

typedef struct {
    /* Records a row for this time from the visited point. */
    orr_status (*record)(orr_system *system, double time);

    /* Called about every 50 ms, to show progress or to interrupt. */
    orr_status (*poll)(orr_system *system);
} orr_run_host;

typedef struct {
    double steps;       /* that the rest of a span may need, at the present pace */
    int crowded_events; /* in a row, of one condition */
} orr_run_limits;

struct orr_run {
    orr_system *system;
    const orr_method *method;
    void *self; /* the method's own */
    orr_stepper stepper;
    orr_run_host host;
    orr_run_limits limits;
    double h_max; /* 0 for the default */

    orr_schedule schedule;
    orr_watches watches;
    orr_measures measures;

    orr_guard_search guards[ORR_GUARD_SETS];
    double flank;        /* the time of a narrow feature's, which the next step may not pass; or infinity */
    bool heeds_features; /* false for one step, across a feature that is narrower than the clock can tell */
    double step_bound;   /* after one that a switch cut short */
    orr_approach approach;

    int coast_wait, coast_waited; /* in segments */

    orr_history history;            /* what the next step may keep */
    uint64_t changes, fresh_starts; /* the system's counts, when they were last looked at */
    bool keeps_sizes;               /* at the next fresh start, since they are a snapshot's */
    double *slope;                  /* room for rates */
    double *between;                /* room for an interpolated state */

    double *before; /* the state at `before_time`: to draw a line from, or to take a step again */
    double before_time;
    double start_time;
    double step_start; /* of the last step, as long as that has not been cut short */
    int64_t steps;
    double longest_step;
    int64_t readings;  /* passes over the mechanism for rows, measures and conditions */
    double pace_time;  /* at the last check of the pace */
    int slow_checks;   /* in a row */
    double wall_time;  /* s, spent in spans */
    double span_clock; /* the clock, when `wall_time` was last brought up to date */
    double poll_clock;
    int work; /* done since the clock was last read */
};

/* Opens the method of a run whose first group of fields, but for `self`, is filled in. */
orr_status orr_run_open(orr_run *run);
void orr_run_close(orr_run *run);

/* Starts afresh from the system's state, with no rows due, no watches and no measures. */
void orr_run_reset(orr_run *run);

/* Begins a span from the present time, with a regular row at each `interval`, or none if that is 0. */
void orr_run_begin_span(orr_run *run, double to, double interval);

/* Steps to a time within the span, or until a watch is due. The row for the time at which it stops is left
 * to the next call, or to orr_run_end_span, so that it shows what the host does there. */
orr_status orr_run_advance(orr_run *run, double to);
orr_status orr_run_end_span(orr_run *run);

/* For the driver's own parts: visits the projected state at a time within the last step, with the inputs at
 * `input_time`. */
orr_status orr_run_visit(orr_run *run, double time, double input_time);

/* Also for those parts: orr_run_poll, after so many steps. */
orr_status orr_run_poll_after(orr_run *run, int steps);

/* Likewise: the method's `overshoot` in the last step, which is infinite if it has none. */
static inline double orr_run_overshoot(const orr_run *run, int entry) {
    return run->method->overshoot ? run->method->overshoot(run->self, entry) : INFINITY;
}

/* A stretch of time so short that a jump is taken to lie within it, and is not looked into. */
static inline double orr_jump_length(const orr_run *run, double time) {
    return 8 * orr_instant(run->system->start_time, time) + 1e-15 * (run->schedule.to - run->schedule.from);
}

static inline void orr_run_forget(orr_run *run, orr_history kept) {
    run->history = kept < run->history ? kept : run->history;
}

#endif
