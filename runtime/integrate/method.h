/* An integration method supplies a step and an interpolant. The driver (run.h) does everything else. */
#ifndef ORR_INTEGRATE_METHOD_H
#define ORR_INTEGRATE_METHOD_H

#include "evaluate/evaluate.h"
#include "math/order.h"

typedef struct {
    double step; /* of a fixed-step method */
    double rayleigh_mass, rayleigh_stiffness;
    double cg_tolerance;
    int cg_iterations;
} orr_method_options;

/* The states that have shown themselves to be rounding noise (accuracy.h). */
typedef struct {
    double *rates; /* for each state: the error in its rate that is excused */
    double h;      /* the step at which they were measured */
    int steps_left, patience;
    int until_review, between_reviews;
    int64_t probes, reviews;
} orr_state_noise;

/* What the driver shares with its method. The tolerance is the system's. */
typedef struct {
    orr_system *system;
    orr_method_options options;
    double earliest, latest; /* inputs are evaluated between these, a few ulps clear of any jump */
    orr_state_noise noise;
    double strictness;  /* on the tolerance, so that states which never move do not dilute a mean of errors */
    double mount_speed; /* the largest so far, as orr_mount_speed gives it */
    int64_t rejected, evaluations;
    const char *in_use; /* the name of the method that is taking the steps */
    struct orr_run *run;
} orr_stepper;

/* Gives the host its turn, if that is due. A step of many passes over the state calls it too. */
orr_status orr_run_poll(struct orr_run *run);

/* How much of what a method has learnt from earlier steps still holds; each includes those before it. */
typedef enum {
    ORR_KEEP_NOTHING, /* the start, a RESTART or a command */
    ORR_KEEP_SIZE,    /* an input has jumped, a mode has changed, or the last step was cut short */
    ORR_KEEP_STATES,  /* the host has run, so the rates may differ */
    ORR_KEEP_ALL
} orr_history;

/* A fixed step has exactly this size and ends at this time. An error-controlled one exceeds neither. */
typedef struct {
    double size, end;
    orr_history history;
} orr_step;

/* As long as a run keeps inside these bounds, there is nothing for the driver to see. */
typedef struct {
    double *low, *high; /* for each entry of y, throughout a step; they count as inside */
    double until;       /* a step ends before this instant */
    double largest_step;
    int most_steps;
} orr_corridor;

static inline void orr_narrow(const orr_corridor *corridor, int entry, double low, double high) {
    corridor->low[entry] = orr_greater(corridor->low[entry], low);
    corridor->high[entry] = orr_lesser(corridor->high[entry], high);
}

typedef struct {
    const char *name;
    bool is_fixed;

    /* Makes `self`, once, in the system's pool. */
    orr_status (*open)(orr_stepper *stepper, void **self);

    /* Advances the system's time and state by one step, between orr_begin_step and orr_end_step. It may
     * work in place. A failure leaves the last good state.
     * ORR_RETRY means that no shorter step is left to try; the driver adds its advice to the message. */
    orr_status (*step)(orr_stepper *stepper, void *self, const orr_step *step);

    /* The state at a time within the last step. If this is null the driver draws a straight line, and
     * copies the state for that only before a step that it has to look into. */
    orr_status (*interpolate)(orr_stepper *stepper, void *self, double time, double *y);

    /* How far an entry of the state may have strayed, within the last step, outside its values at the two
     * ends: 0 if it has moved one way only. It costs no evaluation, and may be null. */
    double (*overshoot)(void *self, int entry);

    /* From a corner that its last step ended at, takes the steps that `step` would, each to the next corner,
     * while they keep inside the corridor and end at no jump. Keeps the system's `sizes` and the run's
     * `step_start` and `longest_step`, and returns its count. Even at 0 it leaves no interpolant. May be
     * null. */
    int (*coast)(orr_stepper *stepper, void *self, const orr_corridor *corridor);

    /* Frees what is not in the pool; may be null. */
    void (*close)(void *self);
} orr_method;

extern const orr_method orr_auto_method, orr_rk_method, orr_radau_method, orr_bdf_method, orr_rk4_method,
    orr_euler_method, orr_implicit_euler_method;

/* The time at which to evaluate the inputs for a point of the present step. */
static inline double orr_input_time(const orr_stepper *stepper, double time) {
    return time < stepper->earliest ? stepper->earliest : time > stepper->latest ? stepper->latest : time;
}

static inline void orr_clear_noise(orr_system *system) {
    system->noise = (orr_noise){.least = INFINITY};
}

/* No step can be more exact than its noise. One evaluation that is far noisier than the others is no excuse,
 * since another step would miss that place. */
static inline double orr_reachable_tolerance(const orr_system *system) {
    double excused = 1e4 * system->noise.least;
    double noise = system->noise.most < excused ? system->noise.most : excused;
    return noise > system->tolerance ? noise : system->tolerance;
}

/* orr_derivative, as a method calls it. */
static inline orr_status orr_evaluate(orr_stepper *stepper, double time, double *y, double *rates) {
    stepper->evaluations++;
    time = orr_input_time(stepper, time);
    return stepper->system->projects_trials ? orr_derivative_on_loops(stepper->system, time, y, rates)
                                            : orr_derivative(stepper->system, time, y, rates);
}

#endif
