/* Dormand and Prince's 8(5,3) pair with error control. Where the samples of a record keep the steps far
 * shorter than it needs, their 5(4) pair takes them, at half the cost. */
#include "integrate/methods/rk.h"

#include <math.h>
#include <string.h>

#include "integrate/accuracy.h"
#include "integrate/methods/crossing.h"
#include "integrate/methods/stages.h"
#include "integrate/stall.h"
#include "math/lists.h"

static const double SAFETY = 0.9, MOST_SHRINK = 0.2, MOST_GROWTH = 8;
static const double STRETCH = 1.1;           /* how far a step may be stretched to reach a stop */
static const double SMALLEST_TREND = 1e-2;   /* an error below this says nothing of the next one */
static const double CHEAP_PAIR_ERROR = 1e-4; /* of the costly pair, below which the cheap one is tried */
static const double NEAR_MISS = 2; /* the error of a step with a stage too near a singular position */
/* Hairer's 0.1 suits the step's end. Rows come from the interpolant, whose error is some ten times that. */
static const double ROUGH_WEIGHT = 0.01;
static const double LAST_TERM = 0.002; /* a quarter of the most that its factor, x^4 (1 - x)^3, reaches */
enum { LEAST_PATIENCE = 4, MOST_PATIENCE = 256, MOST_RINGING = 1000 };

typedef struct {
    orr_stages stages;
    double size;                  /* of the next step, were there no stops */
    double last_size, last_error; /* of the last step, if error control chose it; or 0 */
    int easy_steps;               /* in a row that reached a stop with little error */
    int patience;                 /* how many of those it takes to try the cheap pair */
    bool is_near;                 /* whether the last step came near a singular position */
    int ringing_steps;
} rk;

static orr_status rk_open(orr_stepper *stepper, void **self) {
    rk *method = *self = ORR_NEW(&stepper->system->pool, 1, rk);
    return method ? orr_stages_open(&method->stages, stepper->system, &orr_dormand_prince_8) : ORR_NO_MEMORY;
}

static double eighth_root(double x) {
    return sqrt(sqrt(sqrt(x)));
}

/* The root mean square of a sum of slopes, each entry relative to its allowed error. */
static double scaled_norm(const orr_stages *stages, const orr_system *system, const orr_term *sum) {
    return system->layout.size ? sqrt(stages->kernel->scaled_square(stages, sum) / system->layout.size) : 0;
}

/* The first two derivatives, the second from a short Euler step, give the pace of the motion in rad/s;
 * the error of a step goes as (h pace)^8. */
static orr_status choose_first_size(rk *method, orr_stepper *stepper, double room) {
    static const orr_term euler[] = {{0, 1}, {0}}, change[] = {{1, 1}, {0, -1}, {0}};
    orr_stages *stages = &method->stages;
    double reach = eighth_root(stepper->system->tolerance);
    memset(stages->allowed, 0, stages->bytes);
    orr_allow_projection(stepper->system, 0, stepper->system->state.y, stages->allowed);
    for (int i = 0; i < stepper->system->layout.size; i++) { /* a state with no size yet tells no pace */
        double size =
            stepper->system->sizes[i] - 1e5 * stages->allowed[i]; /* nor does what assembly leaves of 0 */
        stages->allowed[i] = size > 1e-6 * fabs(stages->slopes[i]) && size > 0 ? size : INFINITY;
    }
    double pace = fmax(1, scaled_norm(stages, stepper->system, euler));

    stages->h = fmin(0.01 * reach / pace, room);
    stages->kernel->combine(stages, euler, stages->trial);
    orr_status status = orr_evaluate(stepper, stages->start + stages->h, stages->trial, orr_slope(stages, 1));
    if (status == ORR_OK) {
        pace = fmax(pace, sqrt(scaled_norm(stages, stepper->system, change) / stages->h));
    }
    *method = (rk){.stages = *stages, .size = reach / pace, .patience = LEAST_PATIENCE};
    return status == ORR_RETRY ? ORR_OK : status;
}

/* Tries the 8(5,3) pair. The error is in units of the tolerance. */
static orr_status try_costly_pair(orr_stages *stages, orr_stepper *stepper, double h, double *error) {
    orr_system *system = stepper->system;
    stages->tableau = &orr_dormand_prince_8;
    orr_clear_noise(system);
    ORR_TRY(orr_stages_try(stages, stepper, h));
    orr_allowed_errors(stepper, orr_reachable_tolerance(system), h, stages->y1, stages->allowed);
    if (orr_is_least_step(stepper, h)) {
        orr_allow_jumps(stepper, h, stages->slopes, orr_slope(stages, stages->tableau->stages - 1),
                        stages->allowed);
    }
    double fine = scaled_norm(stages, system, stages->tableau->error);
    double rough = ROUGH_WEIGHT * scaled_norm(stages, system, stages->tableau->rough_error);
    stages->is_unresolved =
        (fine > 3 * rough || system->has_mounts) && h * fine > 1e-4 && !orr_is_least_step(stepper, h);
    *error = fine == 0 ? 0 : h * fine * fine / sqrt(fine * fine + rough * rough);
    return isnan(*error) ? orr_blame(system, stages->y1) : ORR_OK;
}

/* The estimate is made for smooth errors, and would hide the noise of one stage near a singular position. The
 * interpolant's stages count too, whether or not a row will ask for them. And a step far too long for some
 * fast mode may pass while that mode is all but dead, though it wakes in the interpolant, whose last term
 * then shows it. */
static orr_status complete_costly_pair(orr_stages *stages, orr_stepper *stepper, double end, double *error) {
    ORR_TRY(orr_stages_end(stages, stepper, end));
    if (orr_nears_singularity(&stepper->system->noise)) {
        ORR_TRY(orr_stages_complete(stages, stepper));
        *error = stepper->system->noise.most > orr_reachable_tolerance(stepper->system) ? NEAR_MISS : *error;
    }
    if (stages->is_unresolved) {
        stages->stiffness = orr_rk_stiffness(stages);
        ORR_TRY(orr_stages_complete(stages, stepper));
        const orr_term *last = stages->tableau->dense[stages->tableau->dense_count - 1];
        double swing = LAST_TERM * stages->h * scaled_norm(stages, stepper->system, last);
        *error = swing <= 1 ? *error : isnan(swing) ? INFINITY : fmax(*error, swing);
    }
    return ORR_OK;
}

/* Tries to reach the stop with the 5(4) pair. Each failure doubles the wait before the next try. */
static orr_status try_cheap_pair(rk *method, orr_stepper *stepper, double end) {
    orr_stages *stages = &method->stages;
    double h = end - stages->start;
    stages->tableau = &orr_dormand_prince_5;
    orr_status status = orr_stages_try(stages, stepper, h);
    if (status == ORR_OK) {
        status = orr_stages_end(stages, stepper, end);
        orr_allowed_errors(stepper, stepper->system->tolerance, h, stages->y1, stages->allowed);
    }
    if (status == ORR_OK && h * scaled_norm(stages, stepper->system, stages->tableau->error) <= 1) {
        method->patience -= method->patience > LEAST_PATIENCE;
        orr_stages_accept(stages, stepper->system, end);
        return ORR_OK;
    }
    stepper->rejected++;
    method->easy_steps = 0;
    method->patience *= method->patience < MOST_PATIENCE ? 2 : 1;
    return status == ORR_OK ? ORR_RETRY : status;
}

/* Gustafsson's predictive rule: where the error is growing from step to step, expect it to go on. */
static void choose_next_size(rk *method, double h, double error, double most_growth) {
    double factor = SAFETY / eighth_root(error);
    if (method->last_size > 0 && error > SMALLEST_TREND) {
        factor *= fmin(1, h / method->last_size * eighth_root(method->last_error / error));
    }
    bool was_cut = h < method->size;
    double size = h * fmax(MOST_SHRINK, fmin(factor, most_growth));
    method->size = was_cut && factor > 1 ? fmax(size, method->size) : size;
    method->last_size = was_cut ? 0 : h;
    method->last_error = fmax(error, SMALLEST_TREND);
}

static orr_status excuse_noise(orr_stages *stages, orr_stepper *stepper, double h, bool *is_excused) {
    double *errors = stages->trial;
    memset(errors, 0, stages->bytes);
    for (const orr_term *term = stages->tableau->error; term->weight != 0; term++) {
        orr_accumulate(errors, h * term->weight, orr_slope(stages, term->stage),
                       stepper->system->layout.size);
    }
    return orr_excuse_noise(stepper, h, errors, stages->allowed, is_excused);
}

/* Tries a step four times as long or as short, by turns, to see whether the error follows. A short one may
 * fall between two roundings of a position that hardly moves, and a long one may be unstable. */
static orr_status review_noise(orr_stages *stages, orr_stepper *stepper, double h, double error,
                               double room) {
    bool is_longer = 4 * h <= room && (stepper->noise.reviews++ & 1), is_excused;
    double other = (stages->start + (is_longer ? 4 * h : h / 4)) - stages->start, its_error = 0;
    orr_status status = try_costly_pair(stages, stepper, other, &its_error);
    if (status == ORR_OK && (is_longer ? orr_defies_order(other, its_error, h, error)
                                       : orr_defies_order(h, error, other, its_error))) {
        status = excuse_noise(stages, stepper, other, &is_excused);
    }
    orr_begin_step(stepper->system);
    return status == ORR_RETRY ? ORR_OK : status;
}

/* Chooses the size of the next attempt: shorter, or the first one again if its error was only noise. */
static orr_status shorten(rk *method, orr_stepper *stepper, double h, double error, orr_refusal *first) {
    double shorter = h * fmax(MOST_SHRINK, SAFETY / eighth_root(error));
    bool is_excused = false;
    if (orr_may_be_noise(first, h, error, shorter < orr_least_step(method->stages.start))) {
        ORR_TRY(excuse_noise(&method->stages, stepper, h, &is_excused));
    }
    method->size = is_excused ? fmax(first->h, h) : shorter;
    orr_note_refusal(first, h, error, is_excused);
    return ORR_OK;
}

/* At the limit of stability the stages magnify rounding a thousandfold, and a mount far from the origin has
 * much. */
static void note_ringing(rk *method, const orr_stepper *stepper) {
    orr_system *system = stepper->system;
    bool rings = system->has_mounts && stepper->noise.steps_left > 0 && method->stages.is_unresolved &&
                 method->stages.stiffness > 4;
    if (rings && ++method->ringing_steps == MOST_RINGING) {
        orr_warn(system, ORR_NONE,
                 "at t = %.9g a bushing is too stiff for the method \"rk\", whose rounding may show in its "
                 "loads; use \"auto\" or \"radau\"",
                 system->state.time);
    }
}

/* Takes the longest step towards the stop that meets the tolerance. */
static orr_status step_with_control(rk *method, orr_stepper *stepper, const orr_step *step) {
    orr_stages *stages = &method->stages;
    double room = step->end - stages->start, stretch = STRETCH, most_growth = MOST_GROWTH;
    orr_crossing plan = {0};
    orr_refusal first = {0};
    bool may_plan = true;
    for (;;) {
        bool lands = room <= fmin(stretch * method->size, step->size);
        double h = lands ? room : fmin(fmin(method->size, step->size), room / 2), error = INFINITY;
        double end = lands ? step->end : stages->start + h;
        stepper->system->projects_trials |= method->is_near;
        orr_status status = try_costly_pair(stages, stepper, end - stages->start, &error);
        bool is_near = orr_nears_singularity(&stepper->system->noise);
        if (is_near && !stepper->system->projects_trials) {
            stepper->rejected++;
            method->is_near = true;
            continue;
        }
        if (status == ORR_OK && !is_near && orr_is_review_due(stepper, error)) {
            ORR_TRY(review_noise(stages, stepper, h, error, fmin(room, step->size)));
            continue;
        }
        if (status == ORR_OK && may_plan &&
            orr_plan_crossing(&stepper->system->noise, stages->start, h, error > 1 ? 0.8 * h : h, &plan)) {
            stepper->rejected++;
            method->size = plan.approach > 0 ? plan.approach : plan.across;
            stretch = 1;
            may_plan = false;
            continue;
        }
        if (status == ORR_OK && error <= 1) {
            status = complete_costly_pair(stages, stepper, end, &error);
        }
        if (status == ORR_OK && error <= 1) {
            note_ringing(method, stepper);
            choose_next_size(method, h, error, most_growth);
            method->size = h == plan.approach ? plan.across : method->size;
            method->is_near = is_near || !may_plan;
            method->easy_steps = lands && error < CHEAP_PAIR_ERROR && !stepper->system->projects_trials
                                     ? method->easy_steps + 1
                                     : 0;
            orr_stages_accept(stages, stepper->system, end);
            return ORR_OK;
        }
        if (status != ORR_OK && status != ORR_RETRY) {
            return status;
        }
        stepper->rejected++;
        method->size = h * MOST_SHRINK;
        ORR_TRY(status == ORR_OK ? shorten(method, stepper, h, error, &first) : ORR_OK);
        if (method->size < orr_least_step(stages->start)) {
            return status == ORR_OK ? orr_blame_fastest(stepper) : status;
        }
        stretch = most_growth = 1;
        may_plan = true;
        orr_begin_step(stepper->system);
    }
}

static orr_status rk_step(orr_stepper *stepper, void *self, const orr_step *step) {
    rk *method = self;
    double room = step->end - stepper->system->state.time;
    ORR_TRY(orr_stages_begin(&method->stages, stepper, step->history == ORR_KEEP_ALL));
    if (step->history == ORR_KEEP_NOTHING) {
        ORR_TRY(choose_first_size(method, stepper, room));
    }
    method->size = fmax(method->size, orr_least_step(stepper->system->state.time));
    if (method->easy_steps >= method->patience && room <= fmin(method->size, step->size)) {
        orr_status status = try_cheap_pair(method, stepper, step->end);
        if (status != ORR_RETRY) {
            return status;
        }
        orr_begin_step(stepper->system);
    }
    return step_with_control(method, stepper, step);
}

/* The last two slopes are at the same time, so their difference is the Jacobian times that of their states
 * (Hairer and Wanner, Solving Ordinary Differential Equations II, section IV.2). */
double orr_rk_stiffness(const void *self) {
    const orr_stages *stages = self;
    int end = stages->tableau->end_stage;
    if (stages->known > end + 1 && stages->is_unresolved) {
        return stages->stiffness;
    }
    double rise = stages->kernel->distance_square(stages, orr_slope(stages, end), orr_slope(stages, end - 1));
    double run = stages->kernel->distance_square(stages, stages->y1, stages->trial);
    return run > 0 ? stages->h * sqrt(rise / run) : 0;
}

const orr_method orr_rk_method = {
    .name = "rk",
    .open = rk_open,
    .step = rk_step,
    .interpolate = orr_stages_interpolate,
    .overshoot = orr_stages_overshoot,
};
