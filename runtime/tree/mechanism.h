/* A mechanism, twice over. As the user drew it: nodes (sets of connected frames), with ports and parts on
 * them and edges between them. As it is computed: a tree of links with one freedom each, on which rigidly
 * joined parts are merged, and the loops that the other edges close. docs/theory.md has the equations. */
#ifndef ORR_TREE_MECHANISM_H
#define ORR_TREE_MECHANISM_H

#include "math/rotation.h"
#include "math/spatial.h"
#include "state/system.h"
#include "tree/turns.h"

/* The first port, node and link. */
enum { ORR_GROUND = 0, ORR_MOST_AXES = 4 };

typedef struct {
    orr_pose pose; /* in its link */
    int link;
    int edge; /* of the tree, towards the ground */
    int depth;
    bool is_point; /* it has no orientation */
} orr_node;

/* Loads are in world axes, about the port's own origin. */
typedef struct {
    orr_spatial applied;       /* by elements, on the node */
    orr_spatial load;          /* by the outside, on its component */
    orr_spatial indeterminacy; /* in the port's axes: nonzero where the load is indeterminate */
    uint64_t applied_in;       /* the pass of the forces for which `applied` holds */
    int node, owner;
    int *members, member_count; /* of a sub-assembly's port: the inner ones whose loads it sums */
} orr_port;

typedef struct {
    orr_vec3 centre;  /* of mass */
    orr_mat3 central; /* the inertia tensor about the centre */
    double mass;
} orr_inertia;

typedef struct {
    orr_inertia inertia; /* in the port's frame */
    int port, owner;
} orr_part;

/* A ball is three links: the first turns, and the other two only carry their share of the freedoms. */
typedef enum { ORR_SLIDE, ORR_HINGE, ORR_BALL, ORR_REVERSED_BALL, ORR_REST_OF_BALL } orr_axis_kind;

/* How many derivatives the drive's input supplies, plus one. */
typedef enum { ORR_FREE, ORR_BY_ACCELERATION, ORR_BY_VELOCITY, ORR_BY_POSITION } orr_drive_level;

typedef struct {
    orr_vec3 direction; /* in the frame that the axes before it have moved */
    orr_axis_kind kind;
    orr_drive_level drive;
    int signal;
    char input[16]; /* the name of its drive, for messages */
    bool unnamed;   /* the user has no coordinate for it, so assembly moves it first */
} orr_axis;

typedef enum { ORR_OFFSET, ORR_JOINT, ORR_ROD } orr_edge_kind;

typedef struct {
    orr_pose offset;              /* of `to` in `from` */
    orr_axis axes[ORR_MOST_AXES]; /* slides come first, so every turn is about the origin of `to` */
    orr_spatial load;             /* on the edge at `to`, as a port's */
    double length;                /* of a rod; 0 until it is known */
    orr_pose cut_end;             /* of a joint outside the tree: its own copy of `to`, in its last link */
    orr_edge_kind kind;
    int owner, priority;
    int from, to; /* ports */
    int axis_count;
    bool measures_length; /* a rod that is as long as it starts */
    bool in_tree, reversed;
    int q, u, first_link, last_link, freedoms;
} orr_edge;

/* Holds the sum of some joints' coordinates, each times its ratio, at an offset. */
typedef struct {
    int owner, count;
    int *joints, *freedoms; /* of joints that are in the tree */
    double *ratios, offset;
    double load; /* at the visited point: each joint feels its ratio times this, negated */
} orr_coupler;

/* Parents precede children and each subtree is contiguous. The links of cut joints follow the tree's. */
typedef struct {
    double armature; /* a virtual inertia, which the loop solve cancels */
    int parent, edge, q, u;
    int origin; /* the link whose position this one's spatial vectors are about */
    int fork;   /* where the children other than the next link add their inertia, or ORR_NONE */
    int column; /* among its cluster's free links, or ORR_NONE */
    orr_axis_kind kind;
    bool turns;          /* it or an ancestor does */
    bool is_free;        /* in the tree, and not driven */
    bool is_mobile;      /* it or an ancestor is free, so its inertia matters */
    bool is_locked;      /* free, but held still for now by friction or a stop */
    bool is_chained;     /* a free, turning body whose only neighbours in the tree are those in the list */
    bool extends_hinges; /* a hinge on the link before, which turns */
    bool has_mass, is_leaf, opens_fork, unnamed;
    orr_drive_level drive;
    orr_pose placement;  /* in the parent, at zero coordinate; a slide or hinge is along its z */
    orr_inertia inertia; /* of the merged parts */
} orr_link;

/* In world axes, about the link's origin. */
typedef struct {
    orr_pose pose;
    orr_spatial axis, velocity;
    orr_spatial bias;     /* its acceleration if no rate were changing, less gravity */
    orr_spatial coupling; /* articulated inertia times axis, over the pivot; zero unless it can move */
    double pivot;         /* the articulated inertia about the axis */
    double mobility;      /* its inverse; zero unless it can move */
} orr_link_motion;

/* What the inward pass leaves at a locked or driven link. A lock bears excess - inertia . change. */
typedef struct {
    orr_spatial inertia; /* articulated, times the axis */
    double excess;       /* of the effort over the bias force */
} orr_locked_pivot;

/* [A, B; B', C], by the diagonals of A, B and C, which wrap round: `above` has the entries xy, yz and zx, and
 * `below` has yx, zy and xz. That is the fewest vectors that hold it, and it needs no transposing. */
typedef struct {
    orr_vec3 turning, turning_above;
    orr_vec3 mixed, mixed_above, mixed_below;
    orr_vec3 sliding, sliding_above;
} orr_articulated_inertia;

/* An articulated inertia, and the bias force that goes with it. */
typedef struct {
    orr_articulated_inertia inertia;
    orr_spatial force;
} orr_articulated;

/* How the tree answers loads. */
typedef struct {
    orr_spatial *loads;  /* on each link */
    double *own;         /* each link's acceleration along its axis if its parent's `change` were zero */
    orr_spatial *change; /* each link's acceleration, less its bias */
} orr_response;

typedef struct {
    double time, jet[3];
} orr_drive_sample;

typedef struct {
    int link, signal;

    /* Work space of evaluate/continuity.c: the last sample, and the largest value and rate. */
    orr_drive_sample checked;
    double sizes[2];
} orr_drive;

/* What friction and stops ask of one link's coordinate. */
typedef struct {
    int holders, rigid_holders; /* the elements that hold it still, and the stops among those */
    int owner;                  /* one of them */
    double position;
    double capacity; /* the most that its friction holds, at the visited point */
    double load;     /* that they bear together, there */

    /* While modes are chosen: the rates that an impulse has to leave it between. */
    bool is_bounded, is_arrested;
    double least_rate, most_rate;
    double braking;  /* the load that would bring it back to rest after a blow */
    bool withstands; /* whether that holds it through an impact too */
} orr_lock;

typedef struct {
    orr_lock *of_link;
    double resolution; /* while modes are chosen: a distance that is lost in the rounding of the stops */
    int *links, count; /* the locked ones; first those that a constraint moves, which the tree cannot lock */
    int constrained_count;
    bool is_struck;           /* a stop has been hit */
    double *impulse, *change; /* over the velocities */
    struct orr_lock_solver *solver;
} orr_locks;

typedef struct orr_mechanism {
    orr_node *nodes;
    orr_port *ports;
    orr_part *parts;
    orr_edge *edges;
    int *tree; /* the tree's edges, depth first: one for each node but the ground */
    orr_coupler *couplers;
    int node_count, port_count, part_count, edge_count, coupler_count;

    orr_link *links;
    int tree_link_count, link_count;
    int positions, velocities;
    orr_drive *drives;
    int drive_count;
    bool has_hinges, has_balls;
    bool has_kinematic_drives; /* by position or velocity */
    bool drives_held;
    bool has_link_loads, has_efforts; /* some may be nonzero, and must be cleared */
    bool is_stale;                    /* a parameter has changed since the links were derived */

    struct orr_relation *relations; /* that expressions read */
    int relation_count;
    orr_turns turns;
    bool guards_turns; /* whether orr_turns_guard is among the model's guards */

    struct orr_constraint *constraints;
    struct orr_cluster *clusters;
    int constraint_count, cluster_count;
    struct orr_circuit *circuits;
    int circuit_count;
    struct orr_network *network;   /* takes the place of the circuits where they would be large */
    struct orr_subtrees *subtrees; /* null if there are rings */
    bool warned_of_indeterminacy;

    const struct orr_tree_kernel *tree_kernel;
    const struct orr_constraint_solver *solver;
    struct orr_tree_fit *fit;
    orr_link_motion *motions;
    orr_vec3 *origins; /* in the world; set for the links that are an origin */
    orr_articulated *forks;
    int fork_count;
    orr_locks locks;
    int weightless; /* a link that met next to no inertia when the system was last settled, or 0 */
    orr_locked_pivot *locked_pivots; /* for each link */
    double *sines, *cosines;
    double *efforts; /* along each freedom */
    double *step;    /* room for one value for each freedom */
    orr_response actual, probe;
    orr_spatial *node_loads;
    double *effort_indeterminacies;
    double *saved;        /* q then u, before a command */
    uint64_t derivations; /* counts the times that the links have been derived */
    uint64_t force_pass;  /* counts the times that the forces have been gathered */

    /* In the state. */
    double *start;            /* q then u, as assembled from the start values */
    double *measured_lengths; /* for each edge that `measures_length`: as the last good start left it */
} orr_mechanism;

/* Makes the links and their work space, once the nodes, ports, parts, edges and tree are filled in. */
orr_status orr_tree_build(orr_system *system);

/* Derives the links' frames and inertias from the parameters. */
orr_status orr_tree_derive(orr_system *system);

/* Clears the loads, for the elements to add theirs. */
void orr_tree_begin_forces(orr_system *system);

/* Once they have: takes the drives' accelerations and point gravity, and writes the positions' rates. */
orr_status orr_tree_end_forces(orr_system *system);

/* Writes the positions and velocities that inputs give into the visited state. */
orr_status orr_mechanism_follow_drives(orr_system *system);

/* Moves positions by h v. */
void orr_link_retract(const orr_link *link, double *q, const double *v, double h);

/* After the accelerations: an error if some motion meets no inertia. */
orr_status orr_tree_check_inertia(orr_system *system);

/* Likewise once steps have shrunk to nothing: whether one meets next to none. If so, the message names it. */
bool orr_tree_explain_stall(orr_system *system);

/* Any of its variables but the loads. */
double orr_tree_read(orr_system *system, orr_variable variable);
orr_status orr_driven_acceleration(orr_system *system, int joint, int freedom, double *value);
void orr_mechanism_add_energy(const orr_system *system, double *kinetic, double *potential);
int orr_mechanism_owner(const orr_system *system, int entry);

static inline const orr_node *orr_node_of(const orr_mechanism *m, int port) {
    return &m->nodes[m->ports[port].node];
}

/* The link of one of a joint's freedoms. */
static inline int orr_link_of(const orr_mechanism *m, int joint, int freedom) {
    int link = m->edges[joint].first_link;
    while (m->links[link].u != m->edges[joint].u + freedom) {
        link++;
    }
    return link;
}

static inline orr_vec3 orr_link_origin(const orr_mechanism *m, int link) {
    return m->origins[m->links[link].origin];
}

/* A point that is fixed in a link, from that link's origin. */
static inline orr_vec3 orr_link_point(const orr_mechanism *m, int link, const orr_vec3 *local) {
    const orr_pose *pose = &m->motions[link].pose;
    return orr_add(pose->p, orr_apply_at(&pose->R, local));
}

static inline orr_vec3 orr_node_point(const orr_mechanism *m, const orr_node *node) {
    return orr_link_point(m, node->link, &node->pose.p);
}

/* From one node to another, without the rounding of their distance from the world's origin. */
static inline orr_vec3 orr_nodes_apart(const orr_mechanism *m, const orr_node *from, const orr_node *to) {
    return orr_add(orr_sub(orr_link_origin(m, to->link), orr_link_origin(m, from->link)),
                   orr_sub(orr_node_point(m, to), orr_node_point(m, from)));
}

static inline const char *orr_link_name(const orr_system *system, int link) {
    const orr_mechanism *m = system->mechanism;
    return orr_name(system, m->edges[m->links[link].edge].owner);
}

#endif
