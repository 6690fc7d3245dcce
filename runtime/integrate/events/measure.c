#include "integrate/events/measure.h"

#include <float.h>

#include "integrate/run.h"
#include "math/order.h"

orr_status orr_measures_add(orr_measures *measures, orr_system *system, orr_measure_kind kind,
                            orr_variable variable, double from, double to) {
    int index = measures->scan.count;
    orr_tally *list = orr_reserve(&system->pool, measures->list, (size_t)index + 1, sizeof *list);
    if (!list) {
        return ORR_NO_MEMORY;
    }
    measures->list = list;
    const orr_sample none = {NAN, NAN};
    list[index] = (orr_tally){
        .kind = kind, .from = from, .to = to, .extreme = NAN, .first = none, .row = none, .last = none};
    return orr_scan_add(&measures->scan, system, variable);
}

static bool is_before(const orr_run *run, double a, double b) {
    return orr_is_before(run->system->start_time, a, b);
}

static bool is_extreme(const orr_tally *measure) {
    return measure->kind <= ORR_TIME_OF_PEAK;
}

static bool is_of_magnitude(const orr_tally *measure) {
    return measure->kind == ORR_PEAK || measure->kind == ORR_TIME_OF_PEAK;
}

/* Takes a sample that may be a new extreme, found in a stretch that began at `start`. Summits that differ
 * only by the run's error are a tie, and the first keeps its time unless it is still being climbed. */
static void take_extreme(const orr_run *run, orr_tally *measure, orr_sample sample, double start) {
    double sign = measure->kind == ORR_MIN ? -1 : 1;
    sample.value = is_of_magnitude(measure) ? fabs(sample.value) : sample.value;
    if (sign * sample.value <= sign * measure->extreme) {
        return;
    }
    measure->extreme = sample.value;
    double tie = fmin(100 * run->system->tolerance, 1e-6) * fabs(sample.value);
    if (measure->first.time >= start || !(fabs(sample.value - measure->first.value) <= tie)) {
        measure->first = sample;
    }
}

static void take_sample(const orr_run *run, orr_tally *measure, orr_sample sample, double start) {
    measure->last = sample;
    measure->size = fabs(sample.value) > measure->size ? fabs(sample.value) : measure->size;
    if (is_extreme(measure)) {
        take_extreme(run, measure, sample, start);
    }
}

orr_status orr_measures_here(orr_run *run, orr_measures *measures) {
    const orr_scan *scan = &measures->scan;
    ORR_TRY(orr_scan_at(run, &measures->scan, run->system->state.time));
    double now = scan->times[ORR_LAST_NODE];
    for (int i = 0; i < scan->count; i++) {
        orr_tally *measure = &measures->list[i];
        if (!is_before(run, now, measure->from) && !is_before(run, measure->to, now)) {
            take_sample(run, measure, (orr_sample){now, scan->traces[i].values[ORR_LAST_NODE]}, now);
        }
    }
    return ORR_OK;
}

orr_status orr_measures_touch(orr_run *run, orr_measures *measures, double time) {
    for (int i = 0; i < measures->scan.count; i++) {
        orr_tally *measure = &measures->list[i];
        if (is_extreme(measure) && measure->from < time && time < measure->to) {
            double value = 0, sign = measure->kind == ORR_MIN ? -1 : 1;
            ORR_TRY(orr_read(run->system, measures->scan.traces[i].variable, &value));
            value = is_of_magnitude(measure) ? fabs(value) : value;
            measure->row =
                sign * value <= sign * measure->row.value ? measure->row : (orr_sample){time, value};
        }
    }
    return ORR_OK;
}

/* A summit is flat, so its height says little of its time. The vertex of a parabola through it says more. */
static orr_status sharpen(orr_run *run, const orr_scan *scan, const orr_trace *trace, orr_sample *top) {
    double start = scan->times[0], end = scan->times[ORR_LAST_NODE];
    double gap = fmin(1e-3 * (end - start), fmin(top->time - start, end - top->time));
    if (!(gap > 0)) {
        return ORR_OK;
    }
    orr_sample before, after, vertex;
    ORR_TRY(orr_scan_sample(run, trace, top->time - gap, &before));
    ORR_TRY(orr_scan_sample(run, trace, top->time + gap, &after));
    double shift = gap / 2 * (before.value - after.value) / (before.value - 2 * top->value + after.value);
    if (fabs(shift) < gap) {
        ORR_TRY(orr_scan_sample(run, trace, top->time + shift, &vertex));
        top->time = fabs(vertex.value) >= fabs(top->value) * (1 - 16 * DBL_EPSILON) ? vertex.time : top->time;
    }
    return ORR_OK;
}

/* The variable's value that has to be passed in the direction of `sign`. */
static double record_of(const orr_tally *measure, double sign) {
    return is_of_magnitude(measure) ? sign * measure->extreme : measure->extreme;
}

/* Pushes an extreme outwards, to the piece's own in the direction of `sign`. */
static orr_status extend(orr_run *run, const orr_scan *scan, const orr_trace *trace, double sign,
                         orr_tally *measure) {
    orr_sample best = {NAN, record_of(measure, sign)};
    ORR_TRY(orr_scan_summit(run, scan, trace, sign, &best));
    if (isnan(best.time)) {
        return ORR_OK;
    }
    if (measure->kind == ORR_TIME_OF_PEAK) {
        ORR_TRY(sharpen(run, scan, trace, &best));
    }
    take_extreme(run, measure, best, scan->times[0]);
    return ORR_OK;
}

static orr_status take_piece(orr_run *run, const orr_scan *scan, const orr_trace *trace, orr_tally *measure) {
    if (isnan(measure->last.time)) {
        take_sample(run, measure, (orr_sample){scan->times[0], trace->values[0]}, scan->times[0]);
    }
    measure->last = (orr_sample){scan->times[ORR_LAST_NODE], trace->values[ORR_LAST_NODE]};
    measure->duration += scan->times[ORR_LAST_NODE] - scan->times[0];
    for (int node = 1; node < ORR_NODES; node++) {
        measure->size = fabs(trace->values[node]) > measure->size ? fabs(trace->values[node]) : measure->size;
    }
    if (is_extreme(measure)) {
        if (measure->kind != ORR_MAX) {
            ORR_TRY(extend(run, scan, trace, -1, measure));
        }
        return measure->kind != ORR_MIN ? extend(run, scan, trace, 1, measure) : ORR_OK;
    }
    measure->integral +=
        measure->kind == ORR_RMS ? orr_scan_square(scan, trace) : orr_scan_integral(scan, trace);
    measure->swing = fmax(measure->swing, fabs(measure->integral));
    return ORR_OK;
}

/* The first edge of a window between `start` and `end`, or else `end`. No piece straddles one. */
static double next_edge(const orr_run *run, const orr_measures *measures, double start, double end) {
    for (int i = 0; i < measures->scan.count; i++) {
        const orr_tally *measure = &measures->list[i];
        double edge = is_before(run, start, measure->from) ? measure->from : measure->to;
        end = edge < end && is_before(run, start, edge) && is_before(run, edge, end) ? edge : end;
    }
    return end;
}

static bool is_open(const orr_run *run, const orr_tally *measure, double start) {
    return !is_before(run, start, measure->from) && is_before(run, start, measure->to);
}

static orr_status detail_summits(orr_run *run, orr_measures *measures) {
    orr_scan *scan = &measures->scan;
    bool is_wanted = false;
    for (int i = 0; i < scan->count; i++) {
        const orr_tally *measure = &measures->list[i];
        orr_trace *trace = &scan->traces[i];
        trace->wants_detail =
            is_extreme(measure) && is_open(run, measure, scan->times[0]) &&
            ((measure->kind != ORR_MAX && orr_scan_may_pass(trace, -1, record_of(measure, -1))) ||
             (measure->kind != ORR_MIN && orr_scan_may_pass(trace, 1, record_of(measure, 1))));
        is_wanted |= trace->wants_detail;
    }
    return is_wanted ? orr_scan_detail(run, scan) : ORR_OK;
}

/* Whether nothing that lies between the ends of the last step can count. */
static bool needs_only_ends(const orr_run *run, const orr_tally *measure, const orr_trace *trace) {
    if (measure->kind == ORR_LAST || !is_extreme(measure) || trace->entry == ORR_NONE) {
        return measure->kind == ORR_LAST;
    }
    double first = trace->values[ORR_LAST_NODE], last = run->system->state.y[trace->entry];
    double overshoot = orr_run_overshoot(run, trace->entry);
    double high = (first > last ? first : last) + overshoot, low = (first < last ? first : last) - overshoot;
    return overshoot == 0 || ((measure->kind == ORR_MIN || high <= record_of(measure, 1)) &&
                              (measure->kind == ORR_MAX || low >= record_of(measure, -1)));
}

/* Whether that is so for every measure, and the step, as far as `end`, lies inside or outside each window. */
static bool may_skip_step(const orr_run *run, const orr_measures *measures, double end) {
    const orr_scan *scan = &measures->scan;
    double start = scan->times[ORR_LAST_NODE];
    if (start != run->step_start || end <= start) {
        return false;
    }
    for (int i = 0; i < scan->count; i++) {
        const orr_tally *measure = &measures->list[i];
        bool is_inside = measure->from <= start && end <= measure->to && !isnan(measure->last.time);
        if (is_inside ? !needs_only_ends(run, measure, &scan->traces[i])
                      : measure->from < end && start < measure->to) {
            return false;
        }
    }
    return true;
}

bool orr_measures_narrow(const orr_run *run, const orr_measures *measures, orr_corridor *corridor) {
    double now = run->system->state.time;
    for (int i = 0; i < measures->scan.count; i++) {
        const orr_tally *measure = &measures->list[i];
        int entry = measures->scan.traces[i].entry;
        if (now < measure->from || now >= measure->to) {
            corridor->until =
                now < measure->from ? orr_lesser(corridor->until, measure->from) : corridor->until;
            continue;
        }
        if (entry == ORR_NONE || isnan(measure->last.time) ||
            !(is_extreme(measure) || measure->kind == ORR_LAST)) {
            return false;
        }
        corridor->until = orr_lesser(corridor->until, measure->to);
        orr_narrow(corridor, entry, -measure->size, measure->size);
        if (is_extreme(measure)) {
            orr_narrow(corridor, entry, measure->kind == ORR_MAX ? -INFINITY : record_of(measure, -1),
                       measure->kind == ORR_MIN ? INFINITY : record_of(measure, 1));
        }
    }
    return true;
}

orr_status orr_measures_skip(orr_run *run, orr_measures *measures, double end) {
    orr_scan *scan = &measures->scan;
    double start = scan->times[ORR_LAST_NODE];
    ORR_TRY(orr_scan_at(run, scan, end));
    for (int i = 0; i < scan->count; i++) {
        orr_tally *measure = &measures->list[i];
        if (measure->from <= start && end <= measure->to) {
            measure->duration += end - start;
            take_sample(run, measure, (orr_sample){end, scan->traces[i].values[ORR_LAST_NODE]}, start);
        }
    }
    return ORR_OK;
}

orr_status orr_measures_follow(orr_run *run, orr_measures *measures, double end) {
    orr_scan *scan = &measures->scan;
    if (scan->count > 0 && may_skip_step(run, measures, end)) {
        return orr_measures_skip(run, measures, end);
    }
    while (scan->count > 0 && scan->times[ORR_LAST_NODE] < end) {
        double start = scan->times[ORR_LAST_NODE];
        ORR_TRY(orr_scan_piece(run, scan, next_edge(run, measures, start, end)));
        ORR_TRY(detail_summits(run, measures));
        for (int i = 0; i < scan->count; i++) {
            if (is_open(run, &measures->list[i], start)) {
                ORR_TRY(take_piece(run, scan, &scan->traces[i], &measures->list[i]));
            }
        }
    }
    return ORR_OK;
}

orr_sample orr_measure_result(const orr_tally *measure) {
    if (is_extreme(measure)) {
        double extreme = (measure->kind == ORR_MIN ? fmin : fmax)(measure->extreme, measure->row.value);
        double time =
            fabs(extreme - measure->extreme) > 1e-6 * fabs(extreme) ? measure->row.time : measure->first.time;
        return (orr_sample){time, measure->kind == ORR_TIME_OF_PEAK ? time : extreme};
    }
    orr_sample result = measure->last;
    double mean = measure->integral / measure->duration;
    if (measure->kind == ORR_INTEGRAL && !isnan(result.value)) {
        result.value = measure->integral;
    } else if (measure->kind == ORR_RMS) {
        result.value = measure->duration > 0 ? sqrt(mean) : fabs(result.value);
    } else if (measure->kind == ORR_MEAN && measure->duration > 0) {
        result.value = mean;
    }
    return result;
}

double orr_measure_scale(const orr_tally *measure) {
    return measure->kind == ORR_TIME_OF_PEAK ? measure->duration
           : measure->kind == ORR_INTEGRAL   ? measure->swing
                                             : fmax(measure->size, fabs(measure->extreme));
}
