#include "integrate/step.h"

#include <string.h>

#include "evaluate/continuity.h"
#include "evaluate/modes.h"
#include "integrate/accuracy.h"
#include "integrate/events/chatter.h"
#include "integrate/stall.h"
#include "math/order.h"

enum { SLOW_CHECKS = 16 };

/* A step that is taken again stops just short of the flank, so that its own error does not carry it over. */
static const double SHORT_OF_FLANK = 0.999;

/* Records the row that is due, from the state at `time`. */
static orr_status record_row(orr_run *run, double time) {
    orr_schedule *schedule = &run->schedule;
    ORR_TRY(orr_run_visit(run, time, fmin(fmax(schedule->due, schedule->from), schedule->to)));
    ORR_TRY(run->host.record(run->system, schedule->due));
    ORR_TRY(orr_measures_touch(run, &run->measures, time));
    orr_schedule_next(schedule);
    return orr_run_poll(run);
}

orr_status orr_record_due_row(orr_run *run) {
    double now = run->system->state.time;
    return orr_is_before(run->system->start_time, now, run->schedule.due) ? ORR_OK : record_row(run, now);
}

static orr_status record_rows_before(orr_run *run, double end) {
    while (orr_is_before(run->system->start_time, run->schedule.due, end)) {
        ORR_TRY(record_row(run, run->schedule.due));
    }
    return ORR_OK;
}

/* Makes a time within the last step its end. */
static orr_status cut_step(orr_run *run, double time) {
    orr_system *system = run->system;
    orr_run_forget(run, ORR_KEEP_SIZE);
    ORR_TRY(orr_run_visit(run, time, orr_input_time(&run->stepper, time)));
    memcpy(system->state.y, run->between, (size_t)system->layout.size * sizeof(double));
    system->state.time = time;
    run->step_start = NAN;
    return ORR_OK;
}

/* Follows conditions, rows and measures up to `end`, which is brought back to the first crossing. After a
 * failure that is the last good row. */
static orr_status observe_up_to(orr_run *run, double start, double *end) {
    orr_status status = run->watches.scan.count > 0 ? orr_watches_follow(run, &run->watches, end) : ORR_OK;
    if (status == ORR_OK) {
        status = record_rows_before(run, *end);
    }
    if (status != ORR_OK) {
        *end = fmax(start, run->schedule.last_row);
    }
    orr_status measured = orr_measures_follow(run, &run->measures, *end);
    return status != ORR_OK ? status : measured;
}

/* The same, to a corner or a jump. No piece that is scanned straddles it. */
static orr_status observe_to_edge(orr_run *run, double start, bool jumps, double *end) {
    double before = *end - orr_jump_length(run, *end) / 2, reached = before;
    if (jumps && before > start) {
        orr_status status = observe_up_to(run, start, &reached);
        if (status != ORR_OK || run->watches.any_due) {
            *end = reached;
            return status;
        }
    }
    return observe_up_to(run, start, end);
}

static bool is_jump(const orr_guard_search *search, const orr_guard_crossing *crossing) {
    orr_guard_kind kind =
        crossing->index == ORR_NONE ? ORR_GUARD_CORNER : search->tracks[crossing->index].guard.kind;
    return kind == ORR_GUARD_JUMP || kind == ORR_GUARD_ELEMENT;
}

/* Observers' own switches and features do not cut the step, since recording may not change the run. They only
 * part the stretches that are scanned. */
static orr_status observe_step(orr_run *run, double start, bool ends_in_jump, double *end) {
    orr_guard_search *search = &run->guards[ORR_OBSERVER_GUARDS];
    while (search->count > 0 && !run->method->is_fixed) {
        orr_guard_crossing crossing;
        ORR_TRY(orr_guards_find(run, search, start, *end, true, &crossing));
        if (crossing.index == ORR_NONE) {
            break;
        }
        bool is_feature = search->tracks[crossing.index].guard.kind == ORR_GUARD_FEATURE;
        double edge =
                   fmin(fmax(crossing.far, is_feature ? start + orr_jump_length(run, start) : start), *end),
               reached = edge;
        orr_status status = observe_to_edge(run, start, is_jump(search, &crossing), &reached);
        if (status != ORR_OK || run->watches.any_due) {
            *end = reached;
            return status;
        }
        ORR_TRY(orr_guards_note(run, search, &crossing));
        ORR_TRY(orr_run_visit(run, edge, orr_input_time(&run->stepper, edge)));
        ORR_TRY(orr_choose_observed(run->system));
        if (edge == *end) {
            return ORR_OK;
        }
        start = edge;
    }
    return observe_to_edge(run, start, ends_in_jump, end);
}

static orr_status start_afresh(orr_run *run) {
    bool afresh = run->fresh_starts != run->system->fresh_starts;
    if (afresh && !run->method->is_fixed) {
        orr_accuracy_reset(&run->stepper, run->keeps_sizes);
        run->approach = (orr_approach){0};
    }
    for (int set = 0; set < ORR_GUARD_SETS; set++) {
        ORR_TRY(orr_guards_prepare(run->system, &run->guards[set], afresh));
    }
    run->fresh_starts = run->system->fresh_starts;
    run->keeps_sizes = false;
    run->flank = INFINITY;
    run->heeds_features = true;
    run->step_bound = run->history == ORR_KEEP_NOTHING ? INFINITY : run->step_bound;
    return ORR_OK;
}

static orr_status choose_modes(orr_run *run, double time, bool has_jumped) {
    orr_system *system = run->system;
    uint64_t switches = system->switches;
    if (run->guards[ORR_MODEL_GUARDS].count > 0) {
        orr_commit(system, time, system->state.y);
        orr_status status = orr_choose_modes(system, time, system->state.y, has_jumped);
        ORR_TRY(status == ORR_RETRY ? ORR_FAILED : status);
        orr_run_forget(run, system->switches == switches ? ORR_KEEP_ALL : ORR_KEEP_SIZE);
    }
    if (run->guards[ORR_OBSERVER_GUARDS].count > 0) {
        orr_visit(system, time, system->state.y);
        ORR_TRY(orr_choose_observed(system));
    }
    return ORR_OK;
}

orr_status orr_resume(orr_run *run, bool has_jumped) {
    orr_system *system = run->system;
    double time = orr_input_time(&run->stepper, system->state.time);
    ORR_TRY(start_afresh(run));
    if (run->history < ORR_KEEP_STATES) {
        ORR_TRY(orr_end_step(system, time, system->state.y));
        orr_begin_step(system);
    }
    ORR_TRY(choose_modes(run, time, has_jumped));
    if (!run->method->is_fixed) {
        orr_accuracy_follow(&run->stepper);
    }
    ORR_TRY(orr_watches_here(run, &run->watches));
    return orr_measures_here(run, &run->measures);
}

/* Steps that stay tiny, as when a force chatters, would never end the span, nor shrink to nothing. */
static orr_status check_pace(orr_run *run) {
    orr_system *system = run->system;
    double size = (system->state.time - run->pace_time) / ORR_STEPS_BETWEEN_PACE_CHECKS;
    run->pace_time = system->state.time;
    double excess = (run->schedule.to - system->state.time) / (run->limits.steps * size);
    run->slow_checks = excess > 1 ? run->slow_checks + 1 : 0;
    if (run->slow_checks < (excess > 300 ? 2 : SLOW_CHECKS)) {
        return ORR_OK;
    }
    run->slow_checks = 0;
    orr_status status = orr_blame_fastest(&run->stepper);
    if (status == ORR_RETRY) {
        orr_explain(system,
                    "; at t = %.9g the steps are %.2g s long, and the rest would pass the limit of %.0e "
                    "(controlled_steps)",
                    system->state.time, size, run->limits.steps);
    }
    return status;
}

static void take_back(orr_run *run) {
    memcpy(run->system->state.y, run->before, (size_t)run->system->layout.size * sizeof(double));
    run->system->state.time = run->before_time;
    orr_run_forget(run, ORR_KEEP_SIZE);
    orr_guards_forget(&run->guards[ORR_MODEL_GUARDS]);
}

static orr_status take_again(orr_run *run) {
    take_back(run);
    run->stepper.rejected++;
    ORR_TRY(orr_end_step(run->system, orr_input_time(&run->stepper, run->before_time), run->system->state.y));
    return orr_run_poll(run);
}

/* Has the step taken again, as far as a feature's flank. */
static orr_status approach_flank(orr_run *run, double flank) {
    double start = run->before_time, least = 1e3 * orr_jump_length(run, start) / 8;
    run->heeds_features =
        flank - start > fmin(least, 1e-9 * (run->schedule.to - run->schedule.from) + orr_least_step(start));
    run->flank = start + (run->heeds_features ? SHORT_OF_FLANK * (flank - start)
                                              : 64 * fmax(flank - start, orr_least_step(start) + 1e-15));
    return take_again(run);
}

/* Past a switch the frozen law may run far away, and the step's error was judged against where it ended. So
 * the part before the switch is sound only if the states are about as large there. */
static orr_status is_dwarfed(orr_run *run, double start, double time, bool *is) {
    const orr_system *system = run->system;
    double part = (time - start) / (system->state.time - start);
    ORR_TRY(orr_run_visit(run, time, orr_input_time(&run->stepper, time)));
    for (int i = 0; i < system->layout.size; i++) {
        *is |= part * fabs(system->state.y[i]) > 4 * fmax(system->sizes[i], fabs(run->between[i]));
    }
    return ORR_OK;
}

/* Ends an error-controlled step at its first switch, if it has one. */
static orr_status finish_controlled_step(orr_run *run, double start) {
    orr_system *system = run->system;
    orr_guard_search *search = &run->guards[ORR_MODEL_GUARDS];
    double taken = system->state.time - start;
    orr_guard_crossing crossing = {.index = ORR_NONE, .far = system->state.time};
    orr_status status = search->count > 0 ? orr_guards_find(run, search, start, system->state.time,
                                                            run->heeds_features, &crossing)
                                          : ORR_OK;
    if (status != ORR_OK) { /* the step is not known to be sound */
        take_back(run);
        return status == ORR_RETRY ? ORR_FAILED : status;
    }
    if (crossing.index != ORR_NONE && search->tracks[crossing.index].guard.kind == ORR_GUARD_FEATURE) {
        return approach_flank(run, crossing.near);
    }
    double shorter = 1.1 * (crossing.far - start) + 16 * orr_least_step(crossing.far);
    bool is_unsound = false;
    if (2 * shorter < taken && shorter > 4 * orr_jump_length(run, crossing.far)) {
        ORR_TRY(is_dwarfed(run, start, crossing.far, &is_unsound));
    }
    if (is_unsound) {
        run->step_bound = shorter;
        return take_again(run);
    }
    run->steps++;
    run->flank = INFINITY;
    run->heeds_features = true;

    double end = crossing.far;
    status = observe_step(run, start, is_jump(search, &crossing), &end);
    ORR_TRY(end < system->state.time ? cut_step(run, end) : ORR_OK);
    ORR_TRY(status);
    orr_accuracy_follow(&run->stepper);
    if (crossing.index == ORR_NONE || end < crossing.far) {
        run->step_bound *= 8;
        return ORR_OK;
    }

    /* With its modes frozen a model may allow any step, of which only the start would be used. */
    run->step_bound = fmax(8 * (end - start), taken / 2) + 16 * orr_least_step(end);
    orr_run_forget(run, ORR_KEEP_SIZE);
    ORR_TRY(orr_guards_allow_noise(run, search, crossing.index, taken));
    ORR_TRY(orr_guards_note(run, search, &crossing));
    return orr_resume(run, false);
}

static orr_status finish_fixed_step(orr_run *run, double start) {
    orr_system *system = run->system;
    double end = system->state.time;
    system->fixed_step = end - start;
    run->steps++;
    orr_status status = observe_step(run, start, false, &end);
    ORR_TRY(end < system->state.time ? cut_step(run, end) : ORR_OK);
    ORR_TRY(status);
    if (system->switching_count == 0) {
        return ORR_OK;
    }
    bool are_passed;
    ORR_TRY(orr_guards_are_passed(run, &run->guards[ORR_MODEL_GUARDS], &are_passed));
    orr_commit(system, system->state.time, system->state.y);
    return are_passed ? orr_resume(run, false) : ORR_OK;
}

static bool needs_start(const orr_run *run, const orr_step *step) {
    if (!run->method->is_fixed) {
        return run->guards[ORR_MODEL_GUARDS].count > 0 || run->approach.is_near;
    }
    return !run->method->interpolate &&
           (run->watches.scan.count > 0 || run->measures.scan.count > 0 ||
            orr_is_before(run->system->start_time, run->schedule.due, step->end));
}

static orr_status follow_turns(orr_run *run) {
    orr_guard_search *search = &run->guards[ORR_MODEL_GUARDS];
    ORR_TRY(orr_follow_turns(run->system, orr_input_time(&run->stepper, run->system->state.time)));
    orr_guards_forget(search);
    return orr_guards_prepare(run->system, search, false);
}

static orr_status fail_step(orr_run *run, orr_status status) {
    run->history = ORR_KEEP_NOTHING;
    return status == ORR_RETRY ? orr_give_up(run->system, run->method) : status;
}

static orr_status take_step(orr_run *run, orr_segment *segment) {
    orr_system *system = run->system;
    double start = system->state.time;
    orr_step step = orr_segment_next_step(segment, &run->stepper, run->history);
    if (!run->method->is_fixed) {
        step.size = step.size < run->step_bound ? step.size : run->step_bound;
        step.end = run->flank < step.end && orr_is_before(system->start_time, run->flank, step.end)
                       ? run->flank
                       : step.end;
    }
    if (needs_start(run, &step)) {
        memcpy(run->before, system->state.y, (size_t)system->layout.size * sizeof(double));
        run->before_time = start;
    }
    system->is_stepping = true;
    orr_status status = run->method->step(&run->stepper, run->self, &step);
    system->is_stepping = false;
    if (status != ORR_OK) {
        return fail_step(run, status);
    }
    run->history = ORR_KEEP_ALL;
    run->step_start = start;
    run->longest_step = orr_greater(run->longest_step, system->state.time - start);
    if (run->method->is_fixed) {
        ORR_TRY(finish_fixed_step(run, start));
        return orr_run_poll(run);
    }
    int64_t steps = run->steps;
    double reached = system->state.time;
    ORR_TRY(finish_controlled_step(run, start));
    if (run->history == ORR_KEEP_ALL && system->state.time == reached && reached > start) {
        status = orr_watch_for_pole(&run->stepper, &run->approach, start, run->before);
        ORR_TRY(status == ORR_OK ? ORR_OK : fail_step(run, status));
    }
    return run->steps > steps && run->steps % ORR_STEPS_BETWEEN_PACE_CHECKS == 0 ? check_pace(run)
                                                                                 : orr_run_poll(run);
}

orr_status orr_take_step(orr_run *run, orr_segment *segment) {
    orr_system *system = run->system;
    double from = orr_input_time(&run->stepper, system->state.time);
    ORR_TRY(orr_counts_turns(system) ? follow_turns(run) : ORR_OK);
    ORR_TRY(take_step(run, segment));
    return orr_check_drives(system, from, orr_input_time(&run->stepper, system->state.time),
                            run->schedule.to);
}
