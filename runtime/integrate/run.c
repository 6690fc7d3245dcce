#include "integrate/run.h"

#include "base/clock.h"
#include "evaluate/modes.h"
#include "integrate/accuracy.h"
#include "integrate/coast.h"
#include "integrate/instant.h"
#include "integrate/segment.h"
#include "integrate/step.h"

static const double POLL_SECONDS = 0.05;
enum { STEP_WORK = 32, WORK_BETWEEN_CLOCKS = 4096 }; /* in entries of the state */

static void count_wall_time(orr_run *run) {
    double now = orr_wall_clock();
    run->wall_time += now - run->span_clock;
    run->span_clock = now;
}

/* Passes that were not the method's own, from an arbitrary origin. */
static int64_t count_other_passes(const orr_run *run) {
    return run->system->passes - run->stepper.evaluations;
}

orr_status orr_run_open(orr_run *run) {
    orr_system *system = run->stepper.system = run->system;
    system->can_retry = !run->method->is_fixed;
    run->stepper.in_use = run->method->name;
    run->stepper.run = run;
    run->between = orr_alloc_raw(&system->pool, (size_t)system->layout.size, sizeof(double));
    run->before = orr_alloc_raw(&system->pool, (size_t)system->layout.size, sizeof(double));
    run->slope = orr_alloc_raw(&system->pool, (size_t)system->layout.size, sizeof(double));
    run->guards[ORR_OBSERVER_GUARDS].set = ORR_OBSERVER_GUARDS;
    ORR_TRY(run->method->is_fixed ? ORR_OK : orr_accuracy_open(&run->stepper));
    return orr_pool_failed(&system->pool) ? ORR_NO_MEMORY : run->method->open(&run->stepper, &run->self);
}

void orr_run_close(orr_run *run) {
    if (run->self && run->method->close) {
        run->method->close(run->self);
    }
}

void orr_run_reset(orr_run *run) {
    orr_free(&run->system->pool, run->schedule.prints);
    run->schedule = orr_empty_schedule(run->system->state.time);
    run->watches.scan.count = run->measures.scan.count = 0;
    run->wall_time = 0;
    run->steps = run->readings = run->stepper.rejected = run->stepper.evaluations = 0;
    run->start_time = run->pace_time = run->system->state.time;
    run->history = ORR_KEEP_NOTHING;
    run->keeps_sizes = false;
    run->system->fresh_starts++;
}

void orr_run_begin_span(orr_run *run, double to, double interval) {
    orr_schedule_span(&run->schedule, run->system->state.time, to, interval);
    run->span_clock = orr_wall_clock();
    if (run->poll_clock == 0) {
        run->poll_clock = run->span_clock;
    }
}

orr_status orr_run_poll_after(orr_run *run, int steps) {
    run->work += steps * (STEP_WORK + run->system->layout.size);
    if (run->work < WORK_BETWEEN_CLOCKS) {
        return ORR_OK;
    }
    run->work = 0;
    double now = orr_wall_clock();
    if (now - run->poll_clock < POLL_SECONDS) {
        return ORR_OK;
    }
    run->poll_clock = now;
    return run->host.poll(run->system);
}

orr_status orr_run_poll(orr_run *run) {
    return orr_run_poll_after(run, 1);
}

static orr_status interpolate(orr_run *run, double time) {
    const orr_system *system = run->system;
    if (run->method->interpolate) {
        return run->method->interpolate(&run->stepper, run->self, time, run->between);
    }
    double share = (time - run->before_time) / (system->state.time - run->before_time);
    for (int i = 0; i < system->layout.size; i++) {
        run->between[i] = run->before[i] + share * (system->state.y[i] - run->before[i]);
    }
    return ORR_OK;
}

orr_status orr_run_visit(orr_run *run, double time, double input_time) {
    orr_system *system = run->system;
    if (time >= system->state.time) {
        orr_visit(system, input_time, system->state.y);
        return ORR_OK;
    }
    ORR_TRY(interpolate(run, time));
    if (orr_needs_projection(system)) {
        ORR_TRY(orr_project(system, input_time, run->between));
    }
    orr_visit(system, input_time, run->between);
    return ORR_OK;
}

static double largest_step(const orr_run *run) {
    if (run->h_max > 0) {
        return run->h_max;
    }
    return orr_has_opaque_inputs(run->system) ? (run->schedule.to - run->start_time) / 100 : INFINITY;
}

static orr_segment next_segment(orr_run *run, double to, const orr_segment *last) {
    const orr_system *system = run->system;
    if (!run->method->is_fixed) {
        return orr_smooth_segment(&run->stepper, to, largest_step(run), last);
    }
    double print = orr_schedule_print_after(&run->schedule, system->state.time);
    return orr_fixed_segment(&run->stepper, orr_is_before(system->start_time, print, to) ? print : to);
}

static orr_status follow_segment(orr_run *run, orr_segment *segment) {
    if (segment->starts_with_jump) {
        orr_run_forget(run, ORR_KEEP_SIZE);
    }
    if (run->history < ORR_KEEP_ALL) {
        ORR_TRY(orr_resume(run, true));
    }
    while (!run->watches.any_due && run->system->state.time < segment->end) {
        ORR_TRY(orr_record_due_row(run));
        ORR_TRY(orr_take_step(run, segment));
    }
    return ORR_OK;
}

orr_status orr_run_advance(orr_run *run, double to) {
    orr_system *system = run->system;
    orr_run_forget(run, run->changes == system->changes ? ORR_KEEP_STATES : ORR_KEEP_NOTHING);
    run->changes = system->changes;
    run->watches.any_due = false;
    int64_t uncounted = count_other_passes(run);

    orr_status status = ORR_OK;
    orr_segment segment = {0};
    while (status == ORR_OK && !run->watches.any_due &&
           orr_is_before(run->system->start_time, system->state.time, to)) {
        segment = next_segment(run, to, &segment);
        status = follow_segment(run, &segment);
        status = status == ORR_OK && run->method->coast ? orr_coast(run, &segment, to) : status;
    }
    if (status == ORR_OK && !orr_is_before(run->system->start_time, system->state.time, to)) {
        system->state.time = to; /* which no method could step to, if only a few ulps are left */
    }
    orr_commit(system, system->state.time, system->state.y);
    run->readings += count_other_passes(run) - uncounted;
    count_wall_time(run);
    return status;
}

orr_status orr_run_end_span(orr_run *run) {
    double now = run->stepper.earliest = run->stepper.latest = run->system->state.time;
    orr_schedule_cut(&run->schedule, now);
    int64_t uncounted = count_other_passes(run);
    ORR_TRY(orr_record_due_row(run));
    ORR_TRY(orr_measures_here(run, &run->measures));
    run->readings += count_other_passes(run) - uncounted;
    count_wall_time(run);
    return ORR_OK;
}
