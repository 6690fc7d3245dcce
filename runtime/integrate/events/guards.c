#include "integrate/events/guards.h"

#include <string.h>

#include "evaluate/modes.h"
#include "evaluate/motion.h"
#include "integrate/run.h"
#include "math/order.h"

enum { CELLS = 16, ALL_CELLS = (1 << CELLS) - 1, MOST_DOUBTS = 48 };
static const double CELL = 2.0 / CELLS;

/* A quartic describes a guard if its error is within this share of its variation, or of its clearance. */
static const double OF_VARIATION = 0.1, OF_CLEARANCE = 1e-3;
static const double TINY_PIECE = 1e-6, SHORTEST_PIECE = 1e-14; /* parts of the step */

typedef struct {
    orr_run *run;
    orr_guard_search *search;
    bool heeds_features;
    double from, to, shortest;
    double start;   /* of the piece that the tracks hold */
    bool is_smooth; /* whether every guard was described in the outermost piece */
    bool has_end_values;
    orr_guard_crossing *first;
} hunt;

/* What one piece shows. */
typedef struct {
    unsigned cells;     /* that are in doubt */
    double first_width; /* in x: of the doubtful part of the first cell */
    int last_cell;      /* by whose end some guard is surely out */
    int index, side;    /* of the earliest plain crossing, or ORR_NONE */
    double estimate;    /* its x */
    int crossings;      /* that are plain */
    bool is_rough;
} survey;

static int signal_guard_count(const orr_system *system, const orr_guard_search *search) {
    return search->count - (search->set == ORR_MODEL_GUARDS ? system->element_guard_count : 0);
}

/* Error control sees the swings of the states, but not those of an input or of the sine of a steady angle. */
static bool may_oscillate_unseen(const orr_system *system, const orr_guard_search *search) {
    return signal_guard_count(system, search) > 0 || orr_has_turning(system) ||
           orr_has_kinematic_drives(system);
}

orr_status orr_guards_prepare(orr_system *system, orr_guard_search *search, bool afresh) {
    orr_guards_forget(search);
    search->has_features = orr_has_features(system, search->set);
    int count = orr_guard_count(system, search->set);
    if (!afresh && search->revision == system->guard_revision && count == search->count) {
        return ORR_OK;
    }
    search->count = 0;
    if (count > 0) {
        void *room = orr_reserve(&system->pool, search->tracks, (size_t)count,
                                 sizeof(orr_guard_track) + sizeof(orr_guard));
        if (orr_pool_failed(&system->pool)) {
            return ORR_NO_MEMORY;
        }
        search->tracks = memset(room, 0, (size_t)count * sizeof(orr_guard_track));
        search->sample = (orr_guard *)(search->tracks + count);
    }
    search->count = count;
    search->revision = system->guard_revision;
    search->length = may_oscillate_unseen(system, search) ? 0 : INFINITY;
    return ORR_OK;
}

static orr_status sample(orr_run *run, const orr_guard_search *search, double time, bool starts_step) {
    ORR_TRY(orr_run_visit(run, time, orr_input_time(&run->stepper, time)));
    return orr_read_guards(run->system, search->set, starts_step, search->sample);
}

static orr_status sample_node(const hunt *h, double time, int node) {
    ORR_TRY(sample(h->run, h->search, time, false));
    for (int i = 0; i < h->search->count; i++) {
        h->search->tracks[i].values[node] = h->search->sample[i].value;
    }
    return ORR_OK;
}

/* How far a value is inside the bound on one side. */
static double margin(const orr_guard_track *track, int side, double value) {
    return (side < 0 ? value - track->guard.low : track->guard.high - value) + track->band +
           track->guard.rounding;
}

static double time_of(double from, double to, double x) {
    return x >= 1 ? to : from + (x + 1) / 2 * (to - from);
}

static void mark_cells(const orr_quartic *p, double error, double first_margin, survey *s) {
    double sag = (2 * fabs(p->a[2]) + 6 * fabs(p->a[3]) + 12 * fabs(p->a[4])) * CELL * CELL / 8;
    double left = first_margin;
    for (int cell = 0; cell <= s->last_cell; cell++) {
        double x = cell * CELL - 1, right = orr_quartic_value(p, x + CELL);
        bool dips = orr_quartic_slope(p, x) < 0 && orr_quartic_slope(p, x + CELL) > 0;
        if (orr_lesser(left, right) - (dips ? sag : 0) < error) {
            s->cells |= 1U << cell;
            double width = CELL;
            while (cell == 0 && !dips && right >= error && width > 1e-15 &&
                   orr_quartic_value(p, width / 4 - 1) > 2 * error) {
                width /= 4;
            }
            s->first_width = cell == 0 ? fmax(s->first_width, width) : s->first_width;
        }
        s->last_cell = right < -error ? cell : s->last_cell;
        left = right;
    }
}

/* A guard that rounding keeps in doubt, in piece after tiny piece, is given that much room. */
static void note_doubt(orr_guard_track *track, double error) {
    track->least_error = track->doubts == 0 ? error : fmin(track->least_error, error);
    if (++track->doubts == MOST_DOUBTS) {
        track->band =
            fmax(2 * track->band, 8 * (track->least_error > 0 ? track->least_error : fmin(error, 1e-300)));
        track->doubts = 0;
    }
}

static void survey_side(orr_guard_track *track, int index, int side, bool is_tiny, survey *s) {
    double margins[ORR_NODES], least = INFINITY;
    for (int node = 0; node < ORR_NODES; node++) {
        margins[node] = margin(track, side, track->values[node]);
        least = margins[node] < least ? margins[node] : least;
    }
    orr_quartic p = orr_quartic_through(margins);
    double error = fabs(p.a[3]) + fabs(p.a[4]), variation = fabs(p.a[1]) + fabs(p.a[2]);
    if (!isfinite(error)) {
        return;
    }
    bool is_described =
        error <= OF_VARIATION * variation + OF_CLEARANCE * orr_greater(least, 0) + track->band / 4;
    if (is_described && p.a[0] - variation >= 2 * error) {
        return;
    }
    bool falls = -p.a[1] > 2 * fabs(p.a[2]) + 5 * error;
    if (falls && margins[0] >= 2 * error && margins[ORR_LAST_NODE] < 0) {
        double estimate = 2 * margins[0] / (margins[0] - margins[ORR_LAST_NODE]) - 1;
        s->crossings++;
        if (s->index == ORR_NONE || estimate < s->estimate) {
            s->index = index;
            s->side = side;
            s->estimate = estimate;
        }
        return;
    }
    unsigned before = s->cells;
    s->cells = 0;
    if (is_described) {
        mark_cells(&p, error, margins[0], s);
    } else {
        s->cells = ALL_CELLS;
        s->first_width = CELL;
        s->is_rough = true;
    }
    if (is_tiny && s->cells != 0 && error > 0) {
        note_doubt(track, error);
    }
    s->cells |= before;
}

static bool is_heeded(const hunt *h, const orr_guard_track *track) {
    return !track->is_located && !isnan(track->guard.value) &&
           (h->heeds_features || track->guard.kind != ORR_GUARD_FEATURE);
}

static survey survey_piece(const hunt *h, double length) {
    survey s = {.last_cell = CELLS - 1, .index = ORR_NONE};
    bool is_tiny = length < TINY_PIECE * (h->to - h->from) || length < 64 * h->shortest;
    for (int i = 0; i < h->search->count; i++) {
        orr_guard_track *track = &h->search->tracks[i];
        for (int side = -1; is_heeded(h, track) && side <= 1; side += 2) {
            if (isfinite(side < 0 ? track->guard.low : track->guard.high)) {
                survey_side(track, i, side, is_tiny, &s);
            }
        }
    }
    return s;
}

static void record(const hunt *h, orr_guard_crossing crossing) {
    if (h->first->index != ORR_NONE) {
        h->search->tracks[h->first->index].is_located = false;
    }
    *h->first = crossing;
    h->search->tracks[crossing.index].is_located = true;
}

/* A guard that is an entry of the state needs none of the passes that the others may. */
static orr_status sample_one(const hunt *h, int index, double time, double *value) {
    const orr_guard_track *track = &h->search->tracks[index];
    if (track->guard.gain != 0 && track->offset == 0) {
        ORR_TRY(orr_run_visit(h->run, time, orr_input_time(&h->run->stepper, time)));
        *value = track->guard.gain * h->run->system->now.y[track->guard.entry];
        return ORR_OK;
    }
    ORR_TRY(sample(h->run, h->search, time, false));
    *value = h->search->sample[index].value;
    return ORR_OK;
}

/* Narrows a crossing between two nodes to a few ulps, by the Anderson-Bjorck form of regula falsi. */
static orr_status locate(const hunt *h, double from, double to, int index, int side) {
    const orr_guard_track *track = &h->search->tracks[index];
    int node = 1;
    while (margin(track, side, track->values[node]) >= 0) {
        node++;
    }
    double times[2] = {time_of(from, to, orr_node_at(node - 1)), time_of(from, to, orr_node_at(node))};
    double margins[2] = {fmax(margin(track, side, track->values[node - 1]), 0),
                         margin(track, side, track->values[node])};
    double least = DBL_EPSILON * fmax(fmax(fabs(times[0]), fabs(times[1])), 1e-3 * (h->to - h->from));
    double overshoot = -margins[1];
    for (int cut = 1, last = ORR_NONE; times[1] - times[0] > 2.5 * least; cut++) {
        double part = cut > 8 && cut % 2 ? 0.5 : margins[0] / (margins[0] - margins[1]);
        double time = orr_lesser(orr_greater(times[0] + part * (times[1] - times[0]), times[0] + least),
                                 times[1] - least);
        double value = 0;
        ORR_TRY(sample_one(h, index, time, &value));
        double found = margin(track, side, value);
        int end = found < 0 ? 1 : 0;
        if (end == last) {
            double shrink = 1 - found / margins[end];
            margins[!end] *= shrink > 0 ? shrink : 0.5;
        }
        times[end] = time;
        overshoot = end ? -found : overshoot;
        margins[end] = isnan(found) ? margins[end] : found;
        last = end;
    }
    record(h, (orr_guard_crossing){index, side, times[0], times[1], overshoot});
    return ORR_OK;
}

/* A piece too short to divide holds a crossing if a guard is out at its end. */
static void judge_shortest(const hunt *h, double from, double to) {
    for (int i = 0; i < h->search->count; i++) {
        const orr_guard_track *track = &h->search->tracks[i];
        for (int side = -1; is_heeded(h, track) && side <= 1; side += 2) {
            if (margin(track, side, track->values[ORR_LAST_NODE]) < 0) {
                record(h, (orr_guard_crossing){i, side, from, to,
                                               -margin(track, side, track->values[ORR_LAST_NODE])});
                return;
            }
        }
    }
}

static orr_status sample_piece(hunt *h, double from, double to) {
    ORR_TRY(from == h->start ? ORR_OK : sample_node(h, from, 0));
    h->start = from;
    for (int node = 1; node < ORR_NODES; node++) {
        ORR_TRY(sample_node(h, time_of(from, to, orr_node_at(node)), node));
    }
    for (int i = 0; to == h->to && i < h->search->count; i++) {
        h->search->tracks[i].end_value = h->search->tracks[i].values[ORR_LAST_NODE];
    }
    h->has_end_values |= to == h->to;
    return orr_run_poll(h->run);
}

static orr_status search_piece(hunt *h, double from, double to, bool is_outermost);

/* Searches each run of doubtful cells, at most half the piece at a time, until one holds a crossing. */
static orr_status search_cells(hunt *h, double from, double to, const survey *s) {
    for (int cell = 0; cell <= s->last_cell; cell++) {
        if (!(s->cells >> cell & 1)) {
            continue;
        }
        int first = cell;
        while (cell < s->last_cell && cell - first < CELLS / 2 - 1 && s->cells >> (cell + 1) & 1) {
            cell++;
        }
        double start = time_of(from, to, first * CELL - 1);
        double end = time_of(from, to, cell == 0 ? s->first_width - 1 : (cell + 1) * CELL - 1);
        end = fmin(fmax(end, start + h->shortest), to);
        int known = h->first->index;
        if (start >= to) {
            break;
        }
        ORR_TRY(search_piece(h, start, end, false));
        if (h->first->index != known) {
            return ORR_OK;
        }
        if (cell == s->last_cell && end < to && cell < CELLS - 1) { /* what was surely out was not */
            return search_piece(h, end, to, false);
        }
    }
    return ORR_OK;
}

static orr_status search_piece(hunt *h, double from, double to, bool is_outermost) {
    ORR_TRY(sample_piece(h, from, to));
    survey s = survey_piece(h, to - from);
    h->is_smooth = is_outermost ? !s.is_rough : h->is_smooth;
    if (s.index != ORR_NONE) {
        ORR_TRY(locate(h, from, to, s.index, s.side));
        bool is_alone = s.cells == 0 && s.crossings == 1;
        return is_alone || h->first->near <= from ? ORR_OK : search_piece(h, from, h->first->near, false);
    }
    if (s.cells != 0 && to - from <= 2 * h->shortest) {
        judge_shortest(h, from, to);
        return ORR_OK;
    }
    return search_cells(h, from, to, &s);
}

/* A guard may start a little past its bound, where it was left on an edge. That much is allowed to it. */
ORR_NOINLINE orr_status read_start(orr_run *run, orr_guard_search *search, double time) {
    ORR_TRY(sample(run, search, time, true));
    for (int i = 0; i < search->count; i++) {
        orr_guard_track *track = &search->tracks[i];
        const orr_guard *guard = &search->sample[i];
        bool is_new =
            i < signal_guard_count(run->system, search) && isnan(track->guard.value) && !isnan(guard->value);
        search->length =
            is_new && guard->kind <= ORR_GUARD_JUMP && isfinite(search->length) ? 0 : search->length;
        track->guard = *guard;
        track->offset = guard->gain != 0 ? guard->value - guard->gain * run->system->now.y[guard->entry] : 0;
        double inside = fmin(margin(track, -1, guard->value), margin(track, 1, guard->value));
        track->guard.rounding -= inside < 0 ? 2 * inside : 0;
    }
    return ORR_OK;
}

static double tied_value(const orr_run *run, const orr_guard_track *track) {
    return track->guard.gain * run->system->state.y[track->guard.entry] + track->offset;
}

/* Whether a guard is tied to an entry of y that cannot have taken it to a bound anywhere in the last step. */
static bool stays_clear(const orr_run *run, orr_guard_track *track) {
    const orr_guard *guard = &track->guard;
    if (guard->gain == 0) {
        return false;
    }
    track->end_value = tied_value(run, track);
    double reach = fabs(guard->gain) * orr_run_overshoot(run, guard->entry);
    double rounding = 4 * DBL_EPSILON * (fabs(track->offset) + fabs(track->end_value));
    return margin(track, -1, guard->value) >= reach && margin(track, 1, guard->value) >= reach &&
           track->end_value - guard->low > reach + rounding &&
           guard->high - track->end_value > reach + rounding;
}

static bool is_whole_step_clear(const orr_run *run, const orr_guard_search *search, double from, double to) {
    if (from != run->step_start || to != run->system->state.time || orr_needs_projection(run->system)) {
        return false;
    }
    for (orr_guard_track *track = search->tracks; track < search->tracks + search->count; track++) {
        if (!isnan(track->guard.value) && !stays_clear(run, track)) {
            return false;
        }
    }
    return true;
}

/* The next search can start from the values at this one's end. */
static void keep_end_values(orr_guard_search *search, double time) {
    for (orr_guard_track *track = search->tracks; track < search->tracks + search->count; track++) {
        track->guard.value = isnan(track->guard.value) ? NAN : track->end_value;
    }
    search->known_time = time;
}

/* A piece is never much longer than one that was described well, so that no oscillation hides in an alias. */
ORR_NOINLINE orr_status search_step(orr_run *run, orr_guard_search *search, double from, double to,
                                    bool heeds_features, orr_guard_crossing *crossing) {
    double shortest = fmax(SHORTEST_PIECE * (to - from), 4 * DBL_EPSILON * fmax(fabs(from), fabs(to)));
    hunt h = {run, search, heeds_features, from, to, shortest, .start = from, .first = crossing};
    for (orr_guard_track *track = search->tracks; track < search->tracks + search->count; track++) {
        track->values[0] = track->guard.value;
        track->is_located = false;
        track->doubts = 0;
    }
    search->known_time = NAN;
    search->length = search->length > 0 ? search->length : (to - from) / 1024;
    for (double start = from; start < to && crossing->index == ORR_NONE;) {
        double pieces = ceil((to - start) / fmax(search->length, 1e3 * shortest));
        double end = pieces > 1 ? start + (to - start) / pieces : to;
        ORR_TRY(search_piece(&h, start, end, true));
        if (isfinite(search->length)) {
            search->length = h.is_smooth ? fmax(search->length, 3 * (end - start)) : (end - start) / 2;
        }
        start = end;
    }
    if (crossing->index == ORR_NONE && h.has_end_values) {
        keep_end_values(search, to);
    }
    return ORR_OK;
}

orr_status orr_guards_find(orr_run *run, orr_guard_search *search, double from, double to,
                           bool heeds_features, orr_guard_crossing *crossing) {
    *crossing = (orr_guard_crossing){.index = ORR_NONE, .near = to, .far = to};
    if (search->known_time != from || search->has_features) {
        ORR_TRY(read_start(run, search, from));
    }
    if (is_whole_step_clear(run, search, from, to)) {
        keep_end_values(search, to);
        return ORR_OK;
    }
    return search_step(run, search, from, to, heeds_features, crossing);
}

/* The value of its entry at which a tied guard is a little inside a bound: more than stays_clear asks for. */
static double entry_inside(const orr_guard_track *track, int side) {
    double bound = side < 0 ? track->guard.low : track->guard.high;
    double slack = isfinite(bound) ? 1e-12 * (fabs(bound) + fabs(track->offset)) + DBL_MIN : 0;
    return (bound - side * slack - track->offset) / track->guard.gain;
}

bool orr_guards_narrow(const orr_run *run, const orr_guard_search *search, const orr_corridor *corridor) {
    if (search->count > 0 && (search->known_time != run->system->state.time || search->has_features)) {
        return false;
    }
    for (const orr_guard_track *track = search->tracks; track < search->tracks + search->count; track++) {
        if (isnan(track->guard.value)) {
            continue;
        }
        if (track->guard.gain == 0) {
            return false;
        }
        int side = track->guard.gain > 0 ? 1 : -1;
        orr_narrow(corridor, track->guard.entry, entry_inside(track, -side), entry_inside(track, side));
    }
    return true;
}

void orr_guards_catch_up(const orr_run *run, orr_guard_search *search) {
    for (orr_guard_track *track = search->tracks; track < search->tracks + search->count; track++) {
        track->end_value = isnan(track->guard.value) ? NAN : tied_value(run, track);
    }
    keep_end_values(search, run->system->state.time);
}

orr_status orr_guards_are_passed(orr_run *run, orr_guard_search *search, bool *are_passed) {
    ORR_TRY(sample(run, search, run->system->state.time, false));
    *are_passed = false;
    for (const orr_guard *guard = search->sample; guard < search->sample + search->count; guard++) {
        *are_passed |=
            guard->value < guard->low - guard->rounding || guard->value > guard->high + guard->rounding;
    }
    return ORR_OK;
}
