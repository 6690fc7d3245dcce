/* Radau IIA with 3, 5 or 7 stages, of order 5, 9 or 13. It needs no history, so a record's sample or a switch
 * costs it nothing, and it is stable for every decaying mode, however lightly damped. */
#include "integrate/methods/radau.h"

#include <math.h>

#include "integrate/accuracy.h"
#include "integrate/implicit/polynomial.h"
#include "integrate/stall.h"

static const double SAFETY = 0.85, MOST_SHRINK = 0.1, MOST_GROWTH = 8, FAILURE_SHRINK = 0.3;
static const double STRETCH = 1.1;       /* how far a step may be stretched to reach a stop */
static const double LEAST_GROWTH = 1.25; /* that is worth new factors */
static const double CEILING_GROWTH = 1.1;
static const double SMALLEST_TREND = 1e-2; /* an error below this says nothing of the next one */
enum { SCHEMES = 3, MOST_EVEN_STEPS = 20 };

typedef struct {
    double size;         /* of the next step, were there no stops */
    double opening_size; /* that suited the start of the last segment */
    double ceiling;      /* below a size at which Newton's method failed; it rises with each step */
    double last_size, last_error;
    int level; /* of the scheme */
    bool opens_segment;
} pacing;

typedef struct {
    orr_polynomial polynomial;
    orr_collocation schemes[SCHEMES]; /* each derived when it is first needed */
    pacing pace;
    double suggested;
    uint64_t fresh_starts; /* the system's count, at the last step */
} radau;

static orr_status radau_open(orr_stepper *stepper, void **self) {
    radau *method = ORR_NEW(&stepper->system->pool, 1, radau);
    ORR_TRY(method ? orr_polynomial_open(&method->polynomial, stepper) : ORR_NO_MEMORY);
    *self = method;
    return ORR_OK;
}

static void radau_close(void *self) {
    orr_corrector_close(&((radau *)self)->polynomial.corrector);
}

static int stage_count(const pacing *pace) {
    return 3 + 2 * pace->level;
}

static orr_status attempt(radau *method, double h, bool may_be_rough, double *error) {
    orr_collocation *scheme = &method->schemes[method->pace.level];
    if (scheme->count == 0) {
        orr_collocation_derive(scheme, stage_count(&method->pace));
    }
    return orr_polynomial_try(&method->polynomial, scheme, h, may_be_rough, error);
}

static double size_factor(const pacing *pace, double error) {
    return SAFETY * pow(error, -1.0 / (stage_count(pace) + 1));
}

/* Gustafsson's predictive rule: where the error is growing from step to step, expect it to go on. */
static double trend(pacing *pace, double h, double error) {
    double factor = 1;
    if (pace->last_size > 0 && error > SMALLEST_TREND && !pace->opens_segment) {
        factor = h / pace->last_size * size_factor(pace, error / pace->last_error) / SAFETY;
    }
    pace->last_size = h;
    pace->last_error = fmax(error, SMALLEST_TREND);
    return fmax(FAILURE_SHRINK, fmin(1, factor));
}

/* A step that took many iterations would not converge if it were much longer. */
static double growth_after(int iterations) {
    return iterations <= 2   ? MOST_GROWTH
           : iterations <= 4 ? 2.2
           : iterations <= 6 ? 1.4
           : iterations <= 9 ? 1
                             : 0.8;
}

static void choose_next_size(pacing *pace, double h, double error, int iterations, bool was_repeated) {
    double factor = fmin(size_factor(pace, error) * trend(pace, h, error), growth_after(iterations));
    pace->ceiling *= iterations <= 2 ? 2 : CEILING_GROWTH;
    double size = fmin(h * (was_repeated ? fmin(factor, 1) : factor), fmax(pace->ceiling, h));
    size = size >= h && size < LEAST_GROWTH * h ? h : size;
    bool was_cut = h < pace->size && !was_repeated;
    pace->size = was_cut && factor >= SAFETY ? fmax(size, pace->size) : size;
    pace->opening_size = pace->opens_segment ? pace->size : pace->opening_size;
}

/* Steps that divide the rest of the segment evenly can share their factors. */
static double choose_end(const pacing *pace, double start, const orr_step *step, double stretch) {
    double room = step->end - start, pieces = ceil(room / fmin(stretch * pace->size, step->size) - 1e-9);
    return pieces <= 1 ? step->end
                       : start + (pieces < MOST_EVEN_STEPS ? room / pieces : fmin(pace->size, step->size));
}

/* Tries a step four times as long, or failing room, as short, to see whether the error follows. A short one
 * may fall between two roundings of a position that hardly moves. */
static orr_status review_noise(radau *method, double h, double error, double room) {
    orr_polynomial *p = &method->polynomial;
    double other = (p->step.start + (4 * h <= room ? 4 * h : h / 4)) - p->step.start, its_error = INFINITY;
    bool is_excused = false;
    orr_status status = orr_corrector_excuse_noise(&p->corrector, &p->step, NULL, 0, &is_excused);
    orr_polynomial_keep(p);
    status = status == ORR_OK ? attempt(method, other, false, &its_error) : status;
    if (status == ORR_OK && isfinite(its_error) &&
        (other > h ? orr_defies_order(other, its_error, h, error)
                   : orr_defies_order(h, error, other, its_error))) {
        status = orr_excuse_errors(&p->corrector.equations, other, p->errors, &is_excused);
    }
    return status == ORR_RETRY ? ORR_OK : status;
}

/* Chooses the size of the next attempt: shorter, or the first one again if its error was only noise. */
static orr_status shorten(radau *method, double h, double error, orr_refusal *first) {
    orr_polynomial *p = &method->polynomial;
    double shorter = h * fmax(MOST_SHRINK, size_factor(&method->pace, error));
    bool is_excused = false;
    if (orr_may_be_noise(first, h, error, shorter < orr_least_step(p->step.start))) {
        orr_equations *e = &p->corrector.equations;
        ORR_TRY(orr_excuse_errors(e, h, p->errors, &is_excused));
        orr_stage_state(e, &p->step, p->step.scheme->count - 1, p->y1);
        orr_weigh_states(e, h, p->y1, NULL, NULL);
        is_excused &= orr_mean_size(e, p->errors) < error / 4;
    }
    method->pace.size = is_excused ? fmax(first->h, h) : shorter;
    orr_note_refusal(first, h, error, is_excused);
    orr_polynomial_keep(p);
    return ORR_OK;
}

/* After a second failure, the guess and the Jacobian that was taken from it may be to blame. */
static void retreat(radau *method, double h, bool is_repeated) {
    method->pace.size = FAILURE_SHRINK * h;
    method->pace.ceiling = h / 2;
    if (is_repeated) {
        method->polynomial.known.scheme = NULL;
        method->polynomial.corrector.solver.is_due = true;
    }
}

/* Takes the longest step towards the stop that meets the tolerance. */
static orr_status step_with_control(radau *method, orr_stepper *stepper, const orr_step *step) {
    orr_polynomial *p = &method->polynomial;
    orr_refusal first = {0};
    for (bool is_repeated = false;; orr_begin_step(stepper->system)) {
        double start = p->step.start, end = choose_end(&method->pace, start, step, is_repeated ? 1 : STRETCH);
        double h = end - start, error = INFINITY;
        bool fills_segment = end == step->end && method->pace.opens_segment;
        orr_status status = attempt(method, h, fills_segment, &error);
        if (status == ORR_OK && isfinite(error) && !fills_segment && orr_is_review_due(stepper, error)) {
            ORR_TRY(review_noise(method, h, error, fmin(step->end - start, step->size)));
            continue;
        }
        if (status == ORR_OK && error <= 1 && (status = orr_polynomial_accept(p, end)) == ORR_OK) {
            choose_next_size(&method->pace, h, error, p->corrector.iterations, is_repeated);
            return ORR_OK;
        }
        ORR_TRY(status == ORR_RETRY ? ORR_OK : status);
        stepper->rejected++;
        if (status == ORR_OK && isfinite(error)) {
            ORR_TRY(shorten(method, h, error, &first));
        } else {
            retreat(method, h, is_repeated);
        }
        if (method->pace.size < orr_least_step(start)) {
            return status == ORR_OK ? orr_blame_fastest(stepper) : status;
        }
        is_repeated = true;
    }
}

/* The rates give the pace of the motion, except that of a state with no size yet. A first step that is too
 * short costs far less than one that is too long. */
static double first_size(const orr_system *system, const double *rates) {
    double pace = 1;
    for (int i = 0; i < system->layout.size; i++) {
        pace =
            system->sizes[i] > 1e-6 * fabs(rates[i]) ? fmax(pace, fabs(rates[i]) / system->sizes[i]) : pace;
    }
    return 1e-3 * pow(system->tolerance, 0.25) / pace;
}

static void start_afresh(radau *method, const orr_system *system) {
    method->pace = (pacing){
        .size = method->suggested > 0 ? method->suggested : first_size(system, method->polynomial.slope),
        .opening_size = INFINITY,
        .ceiling = INFINITY,
        .level = system->tolerance > 3e-5   ? 0
                 : system->tolerance > 3e-7 ? 1
                                            : 2,
    };
    method->suggested = 0;
    method->fresh_starts = system->fresh_starts;
}

/* A command leaves the step's size and the Jacobian as good guesses. */
static orr_status radau_step(orr_stepper *stepper, void *self, const orr_step *step) {
    radau *method = self;
    pacing *pace = &method->pace;
    const orr_system *system = stepper->system;
    bool goes_on = method->fresh_starts == system->fresh_starts && method->suggested == 0 && pace->size > 0;
    orr_history history = step->history == ORR_KEEP_NOTHING && goes_on ? ORR_KEEP_SIZE : step->history;
    ORR_TRY(orr_polynomial_begin(&method->polynomial, history));
    if (history == ORR_KEEP_NOTHING) {
        start_afresh(method, system);
    }
    pace->opens_segment |= history < ORR_KEEP_STATES;
    pace->size = pace->opens_segment ? fmin(pace->size, pace->opening_size) : pace->size;
    pace->size = fmax(pace->size, 4 * orr_least_step(system->state.time));
    orr_status status = step_with_control(method, stepper, step);
    pace->opens_segment = system->state.time == step->end;
    return status;
}

double orr_radau_work(const void *self) {
    return ((const radau *)self)->polynomial.corrector.equations.work;
}

void orr_radau_suggest(void *self, double size) {
    ((radau *)self)->suggested = size;
}

const orr_method orr_radau_method = {
    .name = "radau",
    .open = radau_open,
    .step = radau_step,
    .interpolate = orr_polynomial_interpolate,
    .overshoot = orr_polynomial_overshoot,
    .close = radau_close,
};
