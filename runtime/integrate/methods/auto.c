/* The explicit method, handing over to Radau's when stability and not accuracy is what keeps its steps short,
 * and taking over again when that does not pay. Under a record, a series takes the explicit method's place
 * for an affine model. */
#include "integrate/methods/radau.h"
#include "integrate/methods/rk.h"
#include "integrate/methods/taylor.h"
#include "integrate/run.h"
#include "integrate/stall.h"

enum {
    EVIDENCE = 15,       /* stiff steps, net of the others, that prove a model stiff */
    PATIENCE = 200,      /* explicit steps, taken and to come, that are not worth a change */
    EXPLICIT_COST = 13,  /* of a step, in evaluations */
    FIRST_CHANCE = 1000, /* explicit steps, after which the implicit method is tried without evidence */
    LONG_RUN = 20000,    /* explicit steps to come, below which it is not */
    CRAWL = 1000000,     /* and above which it is tried sooner */
    RECHECK = 100,       /* the same, after it has paid */
    FIRST_TERM = 300,    /* implicit steps, after which the model may no longer be stiff */
    MOST_STAKE = 30000,  /* in evaluations */
};
static const double STAKE = 0.2; /* the part of the explicit work that is risked on a change */

typedef struct {
    void *rk, *radau, *taylor; /* the last two are made when they are first needed */
    const orr_method *last;    /* that took the last step */
    void *last_self;
    uint64_t fresh_starts;       /* the system's count, at the last step */
    int64_t earlier_evaluations; /* the stepper's count, at the last command */
    bool is_affine;
    bool is_stiff; /* what the next step will take the model for */
    int64_t steps; /* net stiff ones under the explicit method; all since the change under the implicit one */
    double evidence, term;               /* as they now stand */
    double explicit_size, explicit_cost; /* of the recent explicit steps */
    double worth;                        /* the work that each is taken for */
    double run_steps, next_chance;       /* all the explicit ones */

    /* Work under the implicit method: what it has done; saved, against the other; lost since it was furthest
     * ahead; and may lose. */
    double work, gain, loss, stake;
} chooser;

static orr_status auto_open(orr_stepper *stepper, void **self) {
    chooser *method = *self = ORR_NEW(&stepper->system->pool, 1, chooser);
    stepper->in_use = orr_rk_method.name;
    return method ? orr_rk_method.open(stepper, &method->rk) : ORR_NO_MEMORY;
}

static void auto_close(void *self) {
    chooser *method = self;
    if (method->radau) {
        orr_radau_method.close(method->radau);
    }
}

/* `worth` is what an explicit step is taken to cost, and `steps` are those whose cost is at stake. */
static void change_to_implicit(chooser *method, double worth, double steps) {
    method->is_stiff = true;
    method->steps = 0;
    method->work = method->gain = method->loss = 0;
    method->worth = worth;
    method->stake = fmin(STAKE * worth * steps, MOST_STAKE);
}

/* Ringing or rounding in a stiff model can keep the steps short with no sign of instability. So a long run
 * gives the implicit method a chance now and then, in which it must be four times as cheap. That stays clear
 * of a linkage's singular positions, which the explicit method crosses better. */
static void review_long_run(chooser *method, const orr_system *system, double to_come) {
    method->run_steps = system->projects_trials ? 0 : method->run_steps + 1;
    bool is_urgent = to_come > CRAWL && method->run_steps >= method->next_chance / 2.5;
    if (is_urgent || (method->run_steps >= method->next_chance && to_come > LONG_RUN)) {
        method->next_chance = 4 * method->run_steps;
        change_to_implicit(method, EXPLICIT_COST / 4.0, 2 * method->run_steps + to_come / 2);
    }
}

/* Takes in a step of this cost, and its vote on stiffness. Returns how many more there would be. */
static double count_explicit_step(chooser *method, const orr_stepper *stepper, double h, double cost,
                                  int vote) {
    method->explicit_size += (h - method->explicit_size) / (method->explicit_size == 0 ? 1 : 8);
    method->explicit_cost = cost;
    method->steps += method->steps + vote >= 0 ? vote : 0;
    double to_come = (stepper->run->schedule.to - stepper->system->state.time) / method->explicit_size;
    double steps = (double)method->steps + to_come;
    if ((double)method->steps >= method->evidence && steps > PATIENCE) {
        change_to_implicit(method, cost, steps);
    }
    return to_come;
}

/* At a tight tolerance a fast, dead mode holds the steps well inside the region of stability. At a loose
 * one, steps that long are ordinary. */
static void review_explicit_step(chooser *method, const orr_stepper *stepper, double h) {
    double stiffness = orr_rk_stiffness(method->rk) / (stepper->system->tolerance < 1e-6 ? 2.5 : 5);
    double to_come =
        count_explicit_step(method, stepper, h, EXPLICIT_COST, (stiffness >= 1) - (stiffness < 0.6));
    if (!method->is_stiff) {
        review_long_run(method, stepper->system, to_come);
    }
}

/* The series goes by the fastest mode, alive or dead, so only a trial can tell whether a model is stiff. */
static void review_series_step(chooser *method, const orr_stepper *stepper, double h) {
    double cost = orr_taylor_long_cost(method->taylor);
    if (cost > 0) {
        count_explicit_step(method, stepper, h, cost, 1);
    }
}

/* A model that stops being stiff gives the implicit method no sign, so the explicit one is tried now and
 * then. Steps that end at a stop do not count towards that, since it could not take longer ones. */
static void review_implicit_step(chooser *method, double h, bool was_stopped) {
    double work = orr_radau_work(method->radau);
    double saved = method->worth * fmax(1, h / method->explicit_size) - (work - method->work);
    method->work = work;
    method->gain += saved;
    method->loss = fmax(0, method->loss - saved);
    method->steps += !was_stopped;
    bool has_served = (double)method->steps >= method->term;
    if (method->loss > method->stake || has_served) {
        method->evidence =
            method->gain < 0 ? method->evidence - method->gain / (STAKE * method->explicit_cost) : EVIDENCE;
        method->term *= has_served ? 2 : 1;
        method->next_chance =
            has_served && method->gain > 0 ? method->run_steps + RECHECK : method->next_chance;
        method->is_stiff = false;
        method->steps = 0;
        method->explicit_size = 0;
    }
}

/* After a command the series may need a pass for each velocity, so a large model waits until it has had as
 * many anyway. */
static orr_status offer_to_series(chooser *method, orr_stepper *stepper, const orr_step *step, bool *takes) {
    if (step->history < ORR_KEEP_ALL) {
        method->is_affine = orr_is_affine_under_samples(stepper->system);
    }
    if (step->history == ORR_KEEP_NOTHING) {
        method->earlier_evaluations = stepper->evaluations;
    }
    int velocities = stepper->system->layout.velocities;
    *takes = method->is_affine && !method->is_stiff &&
             (velocities <= ORR_FEW_VELOCITIES ||
              stepper->evaluations - method->earlier_evaluations >= velocities);
    if (*takes && !method->taylor) {
        ORR_TRY(orr_taylor_method.open(stepper, &method->taylor));
    }
    return *takes ? orr_taylor_offer(stepper, method->taylor, step, takes) : ORR_OK;
}

/* A method that did not take the last step keeps nothing. */
static orr_status hand_to(chooser *method, const orr_method *next, void *self, orr_stepper *stepper,
                          const orr_step *step) {
    orr_step own = *step;
    own.history = next == method->last ? step->history : ORR_KEEP_NOTHING;
    method->last = next;
    method->last_self = self;
    stepper->in_use = next->name;
    return next->step(stepper, self, &own);
}

static orr_status step_implicitly(chooser *method, orr_stepper *stepper, const orr_step *step) {
    if (!method->radau) {
        ORR_TRY(orr_radau_method.open(stepper, &method->radau));
    }
    if (method->last != &orr_radau_method) {
        orr_radau_suggest(method->radau, 2 * method->explicit_size);
    }
    double start = stepper->system->state.time;
    ORR_TRY(hand_to(method, &orr_radau_method, method->radau, stepper, step));
    review_implicit_step(method, stepper->system->state.time - start,
                         stepper->system->state.time == step->end);
    return ORR_OK;
}

/* Late in time, a stiff model may need explicit steps that are shorter than the clock can tell. */
static orr_status step_explicitly(chooser *method, orr_stepper *stepper, const orr_step *step) {
    double start = stepper->system->state.time;
    orr_status status = hand_to(method, &orr_rk_method, method->rk, stepper, step);
    if (status == ORR_RETRY) {
        method->explicit_size = orr_least_step(start);
        method->explicit_cost = EXPLICIT_COST;
        change_to_implicit(method, EXPLICIT_COST, INFINITY);
        orr_begin_step(stepper->system);
        return step_implicitly(method, stepper, step);
    }
    ORR_TRY(status);
    review_explicit_step(method, stepper, stepper->system->state.time - start);
    return ORR_OK;
}

/* A stiff model is still stiff after a command, and a controller may give one every few steps. */
static orr_status auto_step(orr_stepper *stepper, void *self, const orr_step *step) {
    chooser *method = self;
    if (step->history == ORR_KEEP_NOTHING && method->fresh_starts != stepper->system->fresh_starts) {
        *method = (chooser){.fresh_starts = stepper->system->fresh_starts,
                            .rk = method->rk,
                            .radau = method->radau,
                            .taylor = method->taylor,
                            .next_chance = FIRST_CHANCE,
                            .evidence = EVIDENCE,
                            .term = FIRST_TERM};
    }
    bool is_series = false;
    ORR_TRY(offer_to_series(method, stepper, step, &is_series));
    if (method->is_stiff) {
        return step_implicitly(method, stepper, step);
    }
    if (!is_series) {
        return step_explicitly(method, stepper, step);
    }
    double start = stepper->system->state.time;
    ORR_TRY(hand_to(method, &orr_taylor_method, method->taylor, stepper, step));
    review_series_step(method, stepper, stepper->system->state.time - start);
    return ORR_OK;
}

static orr_status auto_interpolate(orr_stepper *stepper, void *self, double time, double *y) {
    const chooser *method = self;
    return method->last->interpolate(stepper, method->last_self, time, y);
}

static double auto_overshoot(void *self, int entry) {
    const chooser *method = self;
    return method->last->overshoot ? method->last->overshoot(method->last_self, entry) : INFINITY;
}

static int auto_coast(orr_stepper *stepper, void *self, const orr_corridor *corridor) {
    const chooser *method = self;
    return method->last->coast ? method->last->coast(stepper, method->last_self, corridor) : 0;
}

const orr_method orr_auto_method = {
    .name = "auto",
    .open = auto_open,
    .step = auto_step,
    .interpolate = auto_interpolate,
    .overshoot = auto_overshoot,
    .coast = auto_coast,
    .close = auto_close,
};
