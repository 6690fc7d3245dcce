#include "integrate/methods/taylor.h"

#include "evaluate/cost.h"
#include "integrate/run.h"
#include "integrate/stall.h"
#include "math/order.h"

/* A length of time times the model's pace, in radians. Beyond this the terms grow before they shrink, which
 * costs digits. */
static const double LONGEST_STEP = 3;
static const double COARSEST_CLOCK = 0.1; /* likewise: a step's end must not be rounded by more */

/* Of such a step, for each entry of M^-1 and for each block, as evaluate/cost.h counts. */
enum { ENTRY_COST = 40, BLOCK_COST = 400 };

/* In evaluations: what the other methods spend on a segment at the least, if it is not short; and the cost of
 * a step that is well below rk's at the edge of its stability. */
enum { SEGMENT_COST = 26, MOST_STEADY_COST = 5 };

typedef struct {
    orr_taylor_step step;
    const orr_taylor_kernel *kernel;
    orr_affine *model;
    double angle, tolerance; /* that the count of terms was chosen for */
    double segment_end;
    int64_t next_step; /* the driver's count when it is next asked, unless it has missed a step */
    bool is_long;      /* the segment, until its end: the model is stiff, or its samples far apart */
    double cost;       /* of the longest step, in evaluations */
} taylor;

static orr_status taylor_open(orr_stepper *stepper, void **self) {
    orr_system *system = stepper->system;
    orr_pool *pool = &system->pool;
    orr_affine *model = orr_affine_new(system);
    if (!model) {
        return ORR_NO_MEMORY;
    }
    taylor opened = {
        .step = {.model = model,
                 .terms = ORR_NEW(pool, ORR_MOST_TERMS * model->blocks, orr_lanes),
                 .velocities = ORR_NEW(pool, model->blocks, orr_lanes),
                 .end = ORR_NEW(pool, 2 * model->blocks, orr_lanes),
                 .overshoots = ORR_NEW(pool, 2 * model->blocks, orr_lanes),
                 .low = ORR_NEW(pool, 2 * model->blocks, orr_lanes),
                 .high = ORR_NEW(pool, 2 * model->blocks, orr_lanes),
                 .sizes = ORR_NEW(pool, 2 * model->blocks, orr_lanes)},
        .kernel = ORR_CHOOSE_KERNEL(system->avx2, orr_taylor_kernel),
        .model = model,
        .next_step = -1,
    };
    taylor *method = ORR_NEW(pool, 1, taylor);
    if (orr_pool_failed(pool)) {
        return ORR_NO_MEMORY;
    }
    *method = opened;
    *self = method;
    return ORR_OK;
}

/* The place of an entry of y in two vectors of whole lanes. */
static int padded(const orr_affine *model, int entry) {
    return entry < model->count ? entry : entry + ORR_LANES * model->blocks - model->count;
}

static void pad(const orr_affine *model, const double *y, orr_lanes *lanes) {
    for (int i = 0; i < 2 * model->count; i++) {
        ((double *)lanes)[padded(model, i)] = y[i];
    }
}

orr_status orr_taylor_offer(orr_stepper *stepper, void *self, const orr_step *step, bool *takes) {
    taylor *method = self;
    orr_system *system = stepper->system;
    orr_history history = method->next_step == stepper->run->steps ? step->history : ORR_KEEP_NOTHING;
    method->next_step = -1;
    if (history < ORR_KEEP_ALL) {
        ORR_TRY(orr_affine_take(method->model, system, orr_input_time(stepper, system->state.time),
                                history == ORR_KEEP_NOTHING, &stepper->evaluations));
        const orr_mobility *mobility = &method->model->mobility;
        method->cost =
            1 + ((double)ENTRY_COST * mobility->entry_count + (double)BLOCK_COST * mobility->blocks) /
                    orr_evaluation_cost(system);
    }
    if (history == ORR_KEEP_NOTHING || step->end != method->segment_end || !method->is_long) {
        double steps = (step->end - system->state.time) * method->model->pace / LONGEST_STEP;
        method->is_long = !(steps <= 1 || steps * method->cost <= SEGMENT_COST);
    }
    method->segment_end = step->end;
    method->next_step = stepper->run->steps + 1;
    *takes = !method->model->is_dense && (!method->is_long || method->cost <= MOST_STEADY_COST) &&
             orr_least_step(system->state.time) * method->model->pace <= COARSEST_CLOCK;
    return ORR_OK;
}

double orr_taylor_long_cost(const void *self) {
    const taylor *method = self;
    return method->is_long ? method->cost : 0;
}

/* The term of power k is at most angle^(k - 3) 3!/k! of the third, which may be the first that is not zero.
 * The count is kept while the angle stays about the same, as it does from one sample to the next. */
static void choose_count(taylor *method, double angle, double tolerance) {
    if (angle <= method->angle && angle >= 0.99 * method->angle && tolerance == method->tolerance) {
        return;
    }
    method->angle = 1.001 * angle;
    method->tolerance = tolerance;
    int last = 3;
    for (double rest = method->angle * fmax(1, angle * angle) / 3;
         rest > 0.1 * tolerance && last + 1 < ORR_MOST_TERMS;) {
        rest *= method->angle / ++last;
    }
    method->step.count = last + 1;
}

/* The end of the first of the fewest equal steps that are short enough. */
static double end_of(const orr_step *step, double start, double pace) {
    double room = step->end - start;
    if (room * pace <= LONGEST_STEP && room <= step->size) {
        return step->end;
    }
    double end = start + room / ceil(fmax(room * pace / LONGEST_STEP, room / step->size));
    return end > start && end < step->end ? end : step->end;
}

static orr_status blame(const taylor *method, orr_system *system) {
    for (int i = 0; i < system->layout.size; i++) {
        method->model->rates[i] = ((const double *)method->step.end)[padded(method->model, i)];
    }
    orr_visit(system, system->state.time, system->state.y);
    return orr_blame(system, method->model->rates);
}

/* Sums a step from the last good state to `end`, with the inputs' lines at `within`. A coast must take the
 * driver's steps to the last bit, so both come here. */
static bool advance(taylor *method, orr_system *system, double end, double within) {
    method->step.start = system->state.time;
    method->step.h = end - system->state.time;
    choose_count(method, method->step.h * method->model->pace, system->tolerance);
    return method->kernel->advance(&method->step, system, within, system->state.y);
}

static orr_status taylor_step(orr_stepper *stepper, void *self, const orr_step *step) {
    taylor *method = self;
    orr_system *system = stepper->system;
    double start = system->state.time, end = end_of(step, start, method->model->pace);
    if (step->history < ORR_KEEP_ALL) {
        pad(method->model, system->state.y, method->step.end);
    }
    if (!advance(method, system, end, orr_input_time(stepper, start + (end - start) / 2))) {
        return blame(method, system);
    }
    system->state.time = end;
    return ORR_OK;
}

/* Steps to the next corner, if that is one plain step inside the corridor. */
static bool coast_to_corner(taylor *method, orr_system *system, const orr_corridor *corridor) {
    bool jumps;
    double start = system->state.time, end = orr_next_corner(system, start, &jumps), h = end - start;
    if (jumps || h * method->model->pace > LONGEST_STEP || h > corridor->largest_step ||
        !orr_is_before(system->start_time, start, end) ||
        !orr_is_before(system->start_time, end, corridor->until)) {
        return false;
    }
    if (!advance(method, system, end, start + h / 2) || !method->kernel->is_inside(&method->step)) {
        method->kernel->take_back(&method->step, system->state.y);
        return false;
    }
    system->state.time = end;
    return true;
}

static int taylor_coast(orr_stepper *stepper, void *self, const orr_corridor *corridor) {
    taylor *method = self;
    orr_system *system = stepper->system;
    pad(method->model, corridor->low, method->step.low);
    pad(method->model, corridor->high, method->step.high);
    pad(method->model, system->sizes, method->step.sizes);
    int steps = 0;
    for (; steps < corridor->most_steps && coast_to_corner(method, system, corridor); steps++) {
        stepper->run->step_start = method->step.start;
        stepper->run->longest_step = orr_greater(stepper->run->longest_step, method->step.h);
    }
    for (int i = 0; i < system->layout.size; i++) {
        system->sizes[i] = ((const double *)method->step.sizes)[padded(method->model, i)];
    }
    method->next_step += steps;
    return steps;
}

static orr_status taylor_interpolate(orr_stepper *stepper, void *self, double time, double *y) {
    (void)stepper;
    const taylor *method = self;
    method->kernel->sum(&method->step, (time - method->step.start) / method->step.h, y);
    return ORR_OK;
}

static double taylor_overshoot(void *self, int entry) {
    const taylor *method = self;
    return ((const double *)method->step.overshoots)[padded(method->model, entry)];
}

const orr_method orr_taylor_method = {
    .name = "taylor",
    .open = taylor_open,
    .step = taylor_step,
    .interpolate = taylor_interpolate,
    .overshoot = taylor_overshoot,
    .coast = taylor_coast,
};
