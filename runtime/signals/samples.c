#include "signals/samples.h"

#include "signals/spline.h"

orr_samples *orr_samples_new(orr_pool *pool, int count, orr_interpolation interpolation,
                             orr_outside outside) {
    bool cubic = interpolation == ORR_CUBIC || interpolation == ORR_AKIMA;
    size_t n = (size_t)count;
    orr_samples *samples = orr_alloc_raw(pool, sizeof *samples + n * (cubic ? 3 : 2) * sizeof(double), 1);
    if (samples) {
        double *x = (double *)(samples + 1);
        *samples = (orr_samples){.count = count,
                                 .x = x,
                                 .y = x + n,
                                 .slopes = cubic ? x + 2 * n : NULL,
                                 .interpolation = interpolation,
                                 .outside = outside,
                                 .stretch = NAN};
    }
    return samples;
}

/* The last sample that is at or before x once shifted, or the first. Time mostly stays or moves on by one. */
static int locate(orr_samples *samples, double x, double shift) {
    const double *knots = samples->x;
    int low = samples->cursor, high = samples->count;
    if (low + 2 < high && x >= knots[low] + shift && x < knots[low + 2] + shift) {
        return samples->cursor = low + (x >= knots[low + 1] + shift);
    }
    if (x < knots[low] + shift) {
        high = low;
        low = low > 0 && x >= knots[low - 1] + shift ? low - 1 : 0;
    }
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        *(x < knots[middle] + shift ? &high : &low) = middle;
    }
    return samples->cursor = low;
}

/* The value and its derivatives along x, on the interval that starts at sample i. */
static orr_jet interpolate(const orr_samples *samples, int i, double x) {
    const double *y = samples->y + i;
    if (samples->interpolation == ORR_HOLD) {
        return orr_jet_constant(y[0]);
    }
    if (!samples->slopes) {
        return orr_samples_chord(samples, i, x);
    }
    double h = samples->x[i + 1] - samples->x[i], d = x - samples->x[i], chord = (y[1] - y[0]) / h;
    const double *s = samples->slopes + i;
    double c2 = (3 * chord - 2 * s[0] - s[1]) / h, c3 = (s[0] + s[1] - 2 * chord) / (h * h);
    return (orr_jet){y[0] + d * (s[0] + d * (c2 + d * c3)), s[0] + d * (2 * c2 + 3 * d * c3),
                     2 * c2 + 6 * d * c3};
}

/* The first sample (end 0) or the last (end 1), with the derivatives from inside. */
static orr_jet end_of(const orr_samples *samples, int end) {
    int sample = end * (samples->count - 1), interval = sample - end;
    bool has_width = samples->count > 1 && samples->x[interval] < samples->x[interval + 1];
    orr_jet f = has_width ? interpolate(samples, interval, samples->x[sample]) : orr_jet_constant(0);
    f.value = samples->y[sample];
    return f;
}

/* What lies `distance` past an end, unless the samples repeat. */
static orr_jet beyond(const orr_samples *samples, int end, double distance) {
    if (samples->outside == ORR_OUTSIDE_ZERO) {
        return orr_jet_constant(0);
    }
    orr_jet f = end_of(samples, end);
    double slope = samples->outside == ORR_OUTSIDE_LINEAR ? f.first : 0;
    return (orr_jet){f.value + slope * distance, slope, 0};
}

static double period_of(const orr_samples *samples) {
    return samples->x[samples->count - 1] - samples->x[0];
}

/* The whole periods before x. It is settled by the sum that also gives the corners, so that both agree on
 * the side of a jump to the last bit. */
static double periods_before(const orr_samples *samples, double x) {
    double first = samples->x[0], period = period_of(samples), periods = floor((x - first) / period);
    return periods - (x < first + periods * period) + (x >= first + (periods + 1) * period);
}

/* Pieces are numbered by the sample that they start at, and on through the periods. The last sample is a
 * piece of its own, unless the samples repeat; the piece before the first is -1. */
typedef struct {
    int sample;
    double periods;
} piece;

static piece find_piece(orr_samples *samples, double x) {
    int last = samples->count - 1;
    if (samples->outside == ORR_OUTSIDE_PERIODIC) {
        double periods = periods_before(samples, x);
        return (piece){locate(samples, x, periods * period_of(samples)), periods};
    }
    return (piece){x < samples->x[0] ? -1 : x > samples->x[last] ? last + 1 : locate(samples, x, 0), 0};
}

static orr_jet on_piece(const orr_samples *samples, piece on, double x) {
    int last = samples->count - 1;
    if (on.sample < 0 || on.sample > last) {
        return on.sample < 0 ? beyond(samples, 0, x - samples->x[0])
                             : beyond(samples, 1, x - samples->x[last]);
    }
    if (on.sample < last) {
        return interpolate(samples, on.sample, x - on.periods * period_of(samples));
    }
    /* Rounding can put the last sample just inside a period, where its own value must not show. */
    bool held_period = samples->outside == ORR_OUTSIDE_PERIODIC && samples->interpolation == ORR_HOLD;
    return held_period ? orr_jet_constant(samples->y[last - 1]) : end_of(samples, 1);
}

static bool jumps_at(const orr_samples *samples, int i);

static void offer_piece(const orr_samples *samples, orr_switch *place, piece on) {
    int last = samples->count - 1, i = on.sample;
    int first = i < 0 ? 0 : i > last ? last : i, next = i < last ? i + 1 : last;
    double shift = on.periods * period_of(samples);
    orr_switch_offer(place, on.periods * (samples->count + 2) + i + 1,
                     i < 0 ? -INFINITY : samples->x[first] + shift,
                     i > last ? INFINITY : samples->x[next] + shift,
                     jumps_at(samples, first) || jumps_at(samples, next) ? ORR_GUARD_JUMP : ORR_GUARD_CORNER);
}

orr_jet orr_samples_at(orr_samples *samples, orr_switch *place, double x) {
    if (orr_switch_holds(place, x)) {
        double periods = floor(place->piece / (samples->count + 2));
        return on_piece(samples, (piece){(int)(place->piece - periods * (samples->count + 2)) - 1, periods},
                        x);
    }
    piece on = find_piece(samples, x);
    if (place) {
        offer_piece(samples, place, on);
    }
    return on_piece(samples, on, x);
}

/* Each run of samples between two jumps has a spline of its own. */
static void fit_slopes(orr_samples *samples, double *scratch) {
    for (int first = 0, count = 0; first < samples->count; first += count) {
        const double *x = samples->x + first, *y = samples->y + first;
        count = 1;
        while (first + count < samples->count && x[count] > x[count - 1]) {
            count++;
        }
        if (count > 1 && samples->interpolation == ORR_CUBIC) {
            orr_natural_slopes(x, y, count, samples->slopes + first, scratch);
        } else if (count > 1) {
            orr_akima_slopes(x, y, count, samples->slopes + first);
        }
    }
}

bool orr_samples_prepare(orr_pool *pool, orr_samples *samples) {
    if (samples->slopes) {
        double *scratch = orr_alloc_raw(pool, (size_t)samples->count, sizeof *scratch);
        if (!scratch) {
            return false;
        }
        fit_slopes(samples, scratch);
        orr_free(pool, scratch);
    }
    for (int end = 0; end < 2; end++) {
        bool periodic = samples->outside == ORR_OUTSIDE_PERIODIC;
        orr_jet other_side = periodic ? end_of(samples, 1 - end) : beyond(samples, end, 0);
        samples->joins[end] = orr_jet_agreement(end_of(samples, end), other_side, 0);
    }
    return true;
}

/* Numbers the stretches of x between those ends that are too rough for derivatives of this order. */
static double stretch_of(const orr_samples *samples, double x, int order) {
    bool rough_start = samples->joins[0] < order, rough_end = samples->joins[1] < order;
    if (samples->outside == ORR_OUTSIDE_PERIODIC) {
        return rough_end ? periods_before(samples, x) : 0;
    }
    return (rough_end && x > samples->x[samples->count - 1]) - (rough_start && x < samples->x[0]);
}

/* Whether a run will reach a rough end is not known at its start, so a driver is stopped when it does. An x
 * that is past one only by rounding is moved back. */
static orr_status stay_on_stretch(orr_system *system, const orr_signal *signal, double *x) {
    orr_samples *samples = signal->definition.data;
    int order = samples->highest_order, owner = signal->definition.owner;
    double stretch = stretch_of(samples, *x, order);
    if (isnan(samples->stretch) || samples->stretch_revision != system->signals->revision) {
        samples->stretch = stretch;
        samples->stretch_revision = system->signals->revision;
    }
    if (stretch != samples->stretch) {
        *x += copysign(1e-12 * (fabs(*x) + period_of(samples)), samples->stretch - stretch);
        if (stretch_of(samples, *x, order) != samples->stretch) {
            return orr_fail(
                system, owner,
                "%s is not smooth enough for a driver at an end of its samples, which it passes by "
                "t = %.9g; extend them, or set outside = \"linear\"",
                orr_name(system, owner), system->now.time);
        }
    }
    return ORR_OK;
}

orr_status orr_samples_run(orr_system *system, const orr_signal *signal, int order, orr_jet *result) {
    orr_samples *samples = signal->definition.data;
    orr_jet x = orr_time_jet(system, order);
    if (samples->argument) {
        ORR_TRY(orr_signal_evaluate(system, samples->argument, order, &x));
    }
    if (order > 0 && !system->signals->probing) {
        samples->highest_order = order > samples->highest_order ? order : samples->highest_order;
        ORR_TRY(stay_on_stretch(system, signal, &x.value));
    }
    orr_jet f =
        orr_jet_scale(orr_samples_at(samples, orr_frozen_switches(system, signal), x.value), samples->scale);
    *result = orr_jet_chain(x, f.value + samples->offset, f.first, f.second);
    return ORR_OK;
}

orr_status orr_samples_look_up(orr_system *system, const orr_signal *curve, int derivative, int order,
                               orr_switch *place, orr_jet *x) {
    orr_samples *samples = curve->definition.data;
    int highest = derivative + (system->signals->probing ? 0 : order);
    samples->highest_order = highest > samples->highest_order ? highest : samples->highest_order;
    if (isnan(x->value)) {
        return ORR_OK;
    }
    double at = x->value;
    if (highest > derivative && stretch_of(samples, at, highest) != 0) { /* a driver, past a rough end */
        at = fmin(fmax(at, samples->x[0]), samples->x[samples->count - 1]);
        if (fabs(at - x->value) > 1e-12 * (fabs(at) + period_of(samples))) {
            return orr_fail(system, curve->definition.owner,
                            "%s is not smooth enough for a driver beyond its samples, where it is read by "
                            "t = %.9g; extend them, or set outside = \"linear\"",
                            orr_name(system, curve->definition.owner), system->now.time);
        }
    }
    orr_jet f = orr_jet_scale(orr_samples_at(samples, place, at), samples->scale);
    const double *along = (const double[]){f.value + samples->offset, f.first, f.second, 0, 0} + derivative;
    *x = orr_jet_chain(*x, along[0], along[1], along[2]);
    return ORR_OK;
}

static bool is_repeated(const orr_samples *samples, int i) {
    const double *x = samples->x + i;
    return (i > 0 && x[-1] == x[0]) || (i < samples->count - 1 && x[0] == x[1]);
}

static bool jumps_at(const orr_samples *samples, int i) {
    int last = samples->count - 1;
    if (samples->interpolation == ORR_HOLD || samples->highest_order > 0) {
        return true;
    }
    if (i == 0 || i == last) { /* which are one place if the samples repeat */
        return samples->joins[i == last] == 0 || is_repeated(samples, 0) || is_repeated(samples, last);
    }
    return is_repeated(samples, i);
}

double orr_samples_next(orr_samples *samples, double x, bool *jumps) {
    int last = samples->count - 1, i = 0, near = orr_samples_near(samples, x);
    double next = INFINITY;
    if (near != ORR_NONE) {
        i = near + 1;
        next = samples->x[i];
    } else if (samples->outside == ORR_OUTSIDE_PERIODIC) {
        double periods = periods_before(samples, x), period = period_of(samples);
        i = locate(samples, x, periods * period) + 1;
        next = i < last ? samples->x[i] + periods * period : samples->x[0] + (periods + 1) * period;
    } else if (x < samples->x[last]) {
        i = x < samples->x[0] ? 0 : locate(samples, x, 0) + 1;
        next = samples->x[i];
    }
    *jumps = jumps_at(samples, i < last ? i : last);
    return next;
}

double orr_samples_previous(orr_samples *samples, double x, bool *jumps) {
    double below = nextafter(x, -INFINITY), shift = 0;
    if (samples->outside == ORR_OUTSIDE_PERIODIC) {
        shift = periods_before(samples, below) * period_of(samples);
    } else if (below < samples->x[0]) {
        return -INFINITY;
    }
    int i = locate(samples, below, shift);
    *jumps = jumps_at(samples, i);
    return samples->x[i] + shift;
}
