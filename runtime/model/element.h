/* Force laws, on frames, joints and point sets alike, behind one table of functions. */
#ifndef ORR_MODEL_ELEMENT_H
#define ORR_MODEL_ELEMENT_H

#include "base/pool.h"
#include "base/status.h"
#include "model/guard.h"
#include "model/parameter.h"

typedef struct orr_system orr_system;
typedef struct orr_element orr_element;

/* Receives matrix entries, whose rows and columns count the system's velocities. Repeats add. */
typedef struct {
    void (*add)(void *context, int row, int column, double value);
    void *context;
} orr_entries;

/* A value that a coordinate may not pass. */
typedef struct {
    int joint, freedom;
    double value;
    const char *name; /* of the parameter that gives it */
} orr_limit;

/* The effort -stiffness (q - rest) - damping u, on a joint's coordinate. */
typedef struct orr_joint_spring {
    int q, u;
    double stiffness, rest, damping;
} orr_joint_spring;

/* What a law lacks is null or 0. From `add_force` on, the functions run at a visited point whose motion is
 * known, and none of them allocates. */
typedef struct {
    const char *name;                /* as a description spells it */
    size_t size;                     /* of the struct that holds its parameters */
    const orr_parameter *parameters; /* ends with {0} */
    const char *const *variables;    /* the names that `read` knows, a vector's once for each of its
                                        entries; ends with null */
    int state_count;                 /* of the numbers that the integrator follows for it */
    size_t mode_size;                /* of the struct that it keeps in the state beside those */

    int guard_count;

    /* Derives the rest of its struct, in the element's own pool. It may set the element's counts, which a
     * command may not change. */
    orr_status (*init)(orr_system *system, orr_element *element);

    /* Whether it adds nothing in any state, until a command changes it. */
    bool (*is_idle)(const orr_system *system, const orr_element *element);

    /* Whether it is no more than this spring, likewise. All such are applied in one loop, without
     * `add_force`. */
    bool (*is_joint_spring)(const orr_system *system, const orr_element *element, orr_joint_spring *spring);

    /* Adds to the loads on ports, joints or points. */
    orr_status (*add_force)(orr_system *system, const orr_element *element);

    /* Writes the rates of its own states, which start at 0. */
    orr_status (*rates)(orr_system *system, const orr_element *element, double *rates);

    /* df += factor K dx, over the system's velocities. An element on ports reads and writes their share
     * with orr_port_displacement and orr_port_add_dforce. */
    void (*add_dforce)(orr_system *system, const orr_element *element, double factor, const double *dx,
                       double *df);

    /* Entries of df/dx and df/dv. */
    void (*stiffness)(orr_system *system, const orr_element *element, const orr_entries *entries);
    void (*damping)(orr_system *system, const orr_element *element, const orr_entries *entries);

    /* Whether, in its present mode, its force is those entries, all constant and on the diagonal, times the
     * state, plus a constant, plus multiples of polylines that are the same in every mode. */
    bool (*is_affine)(const orr_system *system, const orr_element *element);

    double (*potential_energy)(orr_system *system, const orr_element *element);

    /* Of a mount, whose deflection may be tiny beside the travel of its frames. Error control goes by it. */
    double (*deflection_speed)(orr_system *system, const orr_element *element);

    /* The variable at this place in `variables`. */
    orr_status (*read)(orr_system *system, const orr_element *element, int which, double *value);

    /* A law that switches has `guards` and `follow`. These two work out no more of the visited point than
     * they ask for, through orr_need. */

    /* Writes its guards under its present mode. Their bounds change only with the mode. */
    orr_status (*guards)(orr_system *system, const orr_element *element, orr_guard *guards);

    /* Takes the mode that the positions and velocities call for. Unless they have jumped, they have moved
     * here under the old mode. It may put its own coordinate or states on an edge, and ask for an impulse. */
    orr_status (*follow)(orr_system *system, const orr_element *element, bool has_jumped);

    /* Remembers the way that has been travelled to here, as a law that yields must. */
    void (*commit)(orr_system *system, const orr_element *element);

    /* After a commit: takes the mode in which a law that yields has its elastic stiffness, either way. */
    void (*take_elastic_mode)(orr_system *system, const orr_element *element);

    /* A law that can hold a coordinate still locks it, if its mode says so. Once the accelerations are known,
     * its misfit is above 0 if the forces call for another mode; the worst is switched first. */
    void (*lock)(orr_system *system, const orr_element *element);
    orr_status (*misfit)(orr_system *system, const orr_element *element, bool switched_last, double *misfit);
    void (*switch_mode)(orr_system *system, const orr_element *element);

    /* Whether the visited state is beyond a limit of its own, which assembly then has to meet. */
    bool (*find_excess)(const orr_system *system, const orr_element *element, orr_limit *limit);

} orr_element_type;

struct orr_element {
    const orr_element_type *type;
    void *law; /* the type's struct */
    int owner;
    int set;                      /* that it acts on, or ORR_NONE */
    int first_state, state_count; /* in y */
    int guard_count;
    const orr_coordinate
        *loaded;        /* if its force depends on the load that this joint carries at the same instant */
    double normal_load; /* the estimate of that, which `add_force` goes by */
    void *mode;         /* in the state; all zero at a start */
    orr_pool pool;      /* holds `law`, so that a command replaces the parameters whole */
};

/* Makes a type known by its name. The linker gathers these, so no list has to be kept. */
#define ORR_REGISTER_ELEMENT(type)                                                                           \
    static const orr_element_type *const registered_##type __attribute__((used, section("orr_elements"))) =  \
        &type

/* The registered type of this name, or null. */
const orr_element_type *orr_find_element_type(const char *name);

#endif
