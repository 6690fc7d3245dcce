/* A simulation's model, state and work space, and its messages. */
#ifndef ORR_STATE_SYSTEM_H
#define ORR_STATE_SYSTEM_H

#include <stdint.h>

#include "model/gravity.h"
#include "model/layout.h"
#include "model/variable.h"
#include "state/state.h"

enum { ORR_MESSAGE_SIZE = 1024 };

/* How coupled loops are solved. Only a test that compares the two ways asks for one. */
typedef enum { ORR_LOOPS_CHEAPER, ORR_LOOPS_DENSE, ORR_LOOPS_FRONTAL } orr_loop_method;

/* The user's own name for a thing, and the "file:line" that made it. An `owner` is an index of these. */
typedef struct {
    const char *name, *where;
} orr_label;

/* The point at which variables are read, and how far it has been worked out. */
typedef struct {
    double time;
    double *y;
    double *rates;     /* dy/dt, from the acceleration level on */
    uint64_t visit;    /* differs at each new point: a cache is valid while it keeps this number */
    orr_level level;   /* reached so far */
    bool is_frozen;    /* whether switches keep to their modes here, even past their edges */
    orr_level allowed; /* the last one that the reader may see: lower while an input is evaluated */
} orr_now;

/* The error that rounding puts into a step, over the evaluations since a method last cleared this. It is
 * large only near a linkage's singular position. */
typedef struct {
    double least, most;
    double time_of_least, time_of_most;
} orr_noise;

typedef struct orr_system orr_system;

struct orr_system {
    orr_pool pool;

    /* The model, which only a command changes. */
    orr_gravity gravity;
    orr_layout layout;
    struct orr_mechanism *mechanism;
    struct orr_signals *signals;
    struct orr_points *points; /* null without point sets */
    struct orr_element *elements;
    int element_count;
    int *active_elements, active_element_count; /* those that are not idle; each is in one of the next two */
    struct orr_joint_spring *joint_springs;
    int joint_spring_count;
    int *other_elements, other_element_count;
    double tolerance;
    double start_time;
    double fixed_step; /* the last one taken, or 0 */
    bool moves_slowly; /* while equilibrium evaluates it, as evaluate/slow.h has it */
    bool holds_modes;  /* whether orr_derivative freezes them, as it does under error control */
    bool can_retry;    /* whether the method can take a step again */
    orr_loop_method loop_method;
    bool avx2;        /* whether the vector kernels are in use */
    uint64_t changes; /* counts the commands that changed a value; an integrator restarts when it moves */

    uint64_t fresh_starts; /* counts those after which it is to forget even how large the states have been */
    uint64_t guard_revision;                  /* moves when the list of guards does */
    int *switching_elements, switching_count; /* those that have guards */
    int element_guard_count;
    bool has_mounts; /* whether any element has a deflection_speed */
    bool can_lock;   /* whether any of them can hold a coordinate */

    orr_state state;
    double *sizes; /* in the state, under error control: the largest magnitude of each entry of y so far */

    /* Work space, which no snapshot copies. */
    orr_now now;
    double *spare_rates; /* for readers that bring no room of their own; untouched until then */
    orr_noise noise;
    bool projects_trials; /* whether a method's trial states are put on the constraints to be evaluated */
    double *projected;    /* room for that */
    bool in_jacobian;     /* a user routine's `dflag` */
    void *kept_modes;     /* the elements' modes and states, as they were before a command */
    size_t mode_bytes;
    struct orr_feedback *feedback; /* for the elements that read a load */
    bool has_feedback;
    bool is_stepping;  /* inside a method's step, whose evaluations do not depend on what is recorded */
    uint64_t dither;   /* while not 0: the seed of the errors that signals add to their own rounding */
    uint64_t switches; /* counts the changes of mode */
    int64_t passes;    /* over the mechanism, for any purpose */

    /* orr_read and orr_realize, for the layers beneath them. */
    orr_status (*realize)(orr_system *system, orr_level level);
    orr_status (*read)(orr_system *system, orr_variable variable, double *value);

    void *host;
    void (*warn)(void *host, const char *where, const char *text);

    orr_label *labels;
    int label_count;
    int culprit; /* the owner that `message` is about, or ORR_NONE */
    char message[ORR_MESSAGE_SIZE];
};

#define ORR_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

/* The new label's index, or ORR_NONE without memory. */
int orr_add_label(orr_system *system, const char *name, const char *where);
const char *orr_name(const orr_system *system, int owner);

/* These store a message, without its "file:line", and return ORR_FAILED and ORR_RETRY. */
orr_status orr_fail(orr_system *system, int owner, const char *format, ...) ORR_PRINTF(3);
orr_status orr_retry(orr_system *system, int owner, const char *format, ...) ORR_PRINTF(3);

/* Adds to the stored message, as far as it has room. */
void orr_explain(orr_system *system, const char *format, ...) ORR_PRINTF(2);

void orr_warn(orr_system *system, int owner, const char *format, ...) ORR_PRINTF(3);

/* Moves the point of evaluation, and forgets all that was worked out. Entries of y that only mirror
 * something else (a position given by an input, a point joined to a frame) are overwritten when it is. */
static inline void orr_visit(orr_system *system, double time, double *y) {
    orr_now *now = &system->now;
    now->time = time;
    now->y = y;
    now->rates = system->spare_rates;
    now->visit++;
    now->level = ORR_LEVEL_STATE;
    now->is_frozen = false;
}

/* The next of a fixed sequence of relative errors, each of two to four roundings and of either sign. */
static inline double orr_dither(orr_system *system) {
    system->dither = system->dither * 6364136223846793005U + 1442695040888963407U;
    double size = 0x1p-51 * (1 + (double)(system->dither >> 40 & 0xFFFF) * 0x1p-16);
    return system->dither >> 63 ? size : -size;
}

/* The largest magnitude of an entry of y so far; 0 under a fixed-step method, which keeps none. */
static inline double orr_size_so_far(const orr_system *system, int entry) {
    return system->sizes ? system->sizes[entry] : 0;
}

static inline double *orr_velocities(const orr_system *system, double *y) {
    return y + system->layout.positions;
}

static inline double *orr_auxiliaries(const orr_system *system, double *y) {
    return y + system->layout.positions + system->layout.velocities;
}

#endif
