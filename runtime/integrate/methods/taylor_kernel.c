/* The loops over the terms of a Taylor step. */
#include <string.h>

#include "integrate/methods/taylor.h"

/* What the term of each power k needs, to spare the loops their divisions and conversions. */
typedef struct {
    double k, falling; /* k (k - 1) */
    double per_k, per_falling;
} power;

#define POWER(k)                                                                                             \
    { k, (k) * ((k)-1), 1.0 / (k), 1.0 / ((k) * ((k)-1)) }
#define SIX_POWERS(k) POWER(k), POWER((k) + 1), POWER((k) + 2), POWER((k) + 3), POWER((k) + 4), POWER((k) + 5)
static const power POWERS[ORR_MOST_TERMS] = {
    [2] = SIX_POWERS(2), SIX_POWERS(8), SIX_POWERS(14), SIX_POWERS(20), SIX_POWERS(26)};

/* Sets the first two terms from the state, and the next two to what the inputs add to them. */
ORR_INLINE void begin(const orr_taylor_step *step, int blocks, const orr_system *system, double within) {
    const orr_affine *model = step->model;
    const double h = step->h;
    orr_lanes *terms = step->terms;
    for (int block = 0; block < blocks; block++) {
        terms[block] = step->end[block];
        step->velocities[block] = step->end[blocks + block];
        terms[blocks + block] = step->end[blocks + block] * h;
        terms[2 * blocks + block] = model->constant[block] * (h * h / 2);
        terms[3 * blocks + block] = (orr_lanes){0};
    }
    for (int k = 0; k < model->table_count; k++) {
        orr_straight line = orr_affine_input(model, system, k, within);
        double second = (line.value - line.slope * (within - step->start)) * (h * h / 2),
               third = line.slope * (h * h * h * (1.0 / 6));
        for (int block = 0; block < blocks; block++) {
            terms[2 * blocks + block] += model->gains[k * blocks + block] * second;
            terms[3 * blocks + block] += model->gains[k * blocks + block] * third;
        }
    }
}

/* M q'' = K q + D q' gives k (k - 1) M c[k] = h^2 K c[k - 2] + h (k - 1) D c[k - 1]. */
ORR_INLINE void expand(const orr_taylor_step *step, int blocks) {
    const orr_affine *model = step->model;
    orr_lanes *forces = model->forces, *term = step->terms + (ptrdiff_t)2 * blocks;
    for (int k = 2; k < step->count; k++, term += blocks) {
        const orr_lanes *q = term - blocks - blocks, *u = term - blocks;
        double by_rate = step->h * POWERS[k].per_k, by_position = step->h * step->h * POWERS[k].per_falling;
        for (int block = 0; block < blocks; block++) {
            forces[block] =
                by_position * model->stiffness[block] * q[block] + by_rate * model->damping[block] * u[block];
        }
        for (int block = 0; block < blocks; block++) {
            term[block] = orr_mobility_apply(&model->mobility, block, (const double *)forces,
                                             k <= 3 ? term[block] : (orr_lanes){0});
        }
    }
}

/* The same for a single oscillator, as in a response spectrum. Its own terms never leave the registers. */
ORR_INLINE void expand_oscillator(const orr_taylor_step *step) {
    const orr_affine *model = step->model;
    const int j = model->oscillator, count = step->count;
    const orr_lanes response = model->mobility.entries[j - model->mobility.bands[0].first];
    const double mobility = model->mobility.diagonal[j], h = step->h;
    const double stiffness = h * h * ((const double *)model->stiffness)[j],
                 damping = h * ((const double *)model->damping)[j];
    orr_lanes *terms = step->terms;
    double q = ((const double *)&terms[0])[j], u = ((const double *)&terms[1])[j];
    for (int k = 2; k < count; k++) {
        double force = POWERS[k].per_falling * stiffness * q + POWERS[k].per_k * damping * u;
        q = u;
        u = mobility * force;
        if (k <= 3) {
            u += ((const double *)&terms[k])[j];
            terms[k] += response * force;
        } else {
            terms[k] = response * force;
        }
    }
}

/* An entry that rises at most at one rate and falls at most at another strays no further than the lesser
 * takes it. Its rate is start + x (next + higher terms), and those have this sum, and this sum of magnitudes.
 */
ORR_INLINE orr_lanes overshoot(orr_lanes start, orr_lanes next, orr_lanes sum, orr_lanes magnitudes) {
    const orr_lanes zero = {0};
    orr_lanes rise = orr_lanes_max(next + (magnitudes + sum) / 2, zero) + start;
    orr_lanes fall = orr_lanes_max((magnitudes - sum) / 2 - next, zero) - start;
    return orr_lanes_max(orr_lanes_min(rise, fall), zero);
}

/* Returns whether the end is finite. */
ORR_INLINE bool sum_to_end(const orr_taylor_step *step, int blocks) {
    const double per_time = 1 / step->h;
    orr_lanes poison = {0};
    for (int block = 0; block < blocks; block++) {
        orr_lanes value = {0}, slope = {0}, bend = {0}, slopes = {0}, bends = {0};
        for (int k = 3; k < step->count; k++) {
            orr_lanes c = step->terms[k * blocks + block], size = orr_lanes_abs(c);
            value += c;
            slope += c * POWERS[k].k;
            slopes += size * POWERS[k].k;
            bend += c * POWERS[k].falling;
            bends += size * POWERS[k].falling;
        }
        orr_lanes first = step->terms[blocks + block], second = step->terms[2 * blocks + block];
        step->end[block] += first + (second + value);
        step->end[blocks + block] += (2 * second + slope) * per_time;
        step->overshoots[block] = overshoot(first, 2 * second, slope, slopes);
        step->overshoots[blocks + block] = overshoot(2 * second, (orr_lanes){0}, bend, bends) * per_time;
        poison += step->end[block] * 0 + step->end[blocks + block] * 0;
    }
    return poison[0] + poison[1] + poison[2] + poison[3] == 0;
}

/* Writes one block of the positions and of the velocities, but not its padding. */
ORR_INLINE void store(int count, int block, orr_lanes positions, orr_lanes velocities, double *y) {
    int first = ORR_LANES * block;
    if (first + ORR_LANES <= count) {
        memcpy(y + first, &positions, sizeof positions);
        memcpy(y + count + first, &velocities, sizeof velocities);
        return;
    }
#pragma GCC unroll 3
    for (int lane = 0; lane < ORR_LANES - 1; lane++) {
        if (first + lane < count) {
            y[first + lane] = positions[lane];
            y[count + first + lane] = velocities[lane];
        }
    }
}

ORR_INLINE bool advance_blocks(const orr_taylor_step *step, int blocks, const orr_system *system,
                               double within, double *y) {
    begin(step, blocks, system, within);
    if (blocks == 1 && step->model->oscillator != ORR_NONE) {
        expand_oscillator(step);
    } else {
        expand(step, blocks);
    }
    if (!sum_to_end(step, blocks)) {
        return false;
    }
    for (int block = 0; block < blocks; block++) {
        store(step->model->count, block, step->end[block], step->end[blocks + block], y);
    }
    return true;
}

/* A copy for one block has no loops over them. */
static bool advance(const orr_taylor_step *step, const orr_system *system, double within, double *y) {
    int blocks = step->model->blocks;
    return blocks == 1 ? advance_blocks(step, 1, system, within, y)
                       : advance_blocks(step, blocks, system, within, y);
}

ORR_INLINE bool are_blocks_inside(const orr_taylor_step *step, int blocks) {
    orr_lanes excess = {0};
    for (int k = 0; k < 2 * blocks; k++) {
        orr_lanes start = k < blocks ? step->terms[k] : step->velocities[k - blocks];
        orr_lanes below = step->low[k] - (orr_lanes_min(start, step->end[k]) - step->overshoots[k]);
        orr_lanes above = orr_lanes_max(start, step->end[k]) + step->overshoots[k] - step->high[k];
        excess = orr_lanes_max(excess, orr_lanes_max(below, above));
    }
    if (excess[0] + excess[1] + excess[2] + excess[3] != 0) {
        return false;
    }
    for (int k = 0; k < 2 * blocks; k++) {
        step->sizes[k] = orr_lanes_max(step->sizes[k], orr_lanes_abs(step->end[k]));
    }
    return true;
}

static bool is_inside(const orr_taylor_step *step) {
    return step->model->blocks == 1 ? are_blocks_inside(step, 1)
                                    : are_blocks_inside(step, step->model->blocks);
}

static void take_back(const orr_taylor_step *step, double *y) {
    for (int block = 0, blocks = step->model->blocks; block < blocks; block++) {
        step->end[block] = step->terms[block];
        step->end[blocks + block] = step->velocities[block];
        store(step->model->count, block, step->terms[block], step->velocities[block], y);
    }
}

/* Horner's rule for the series from its second power on, and for that part's derivative. */
static void sum(const orr_taylor_step *step, double x, double *y) {
    const int blocks = step->model->blocks;
    for (int block = 0; block < blocks; block++) {
        const orr_lanes *terms = step->terms + block;
        orr_lanes value = {0}, slope = {0};
        for (ptrdiff_t k = step->count - 1; k >= 2; k--) {
            value = value * x + terms[k * blocks];
            slope = slope * x + terms[k * blocks] * POWERS[k].k;
        }
        store(step->model->count, block, terms[0] + x * (terms[blocks] + x * value),
              step->velocities[block] + slope * (x / step->h), y);
    }
}

const orr_taylor_kernel ORR_KERNEL(orr_taylor_kernel) = {advance, is_inside, take_back, sum};
