/* What the tree's kernels share: the general passes, and what is worked out for them once for each set of
 * parameters. */
#ifndef ORR_TREE_KERNELS_H
#define ORR_TREE_KERNELS_H

#include "tree/passes.h"

/* An articulated inertia in a plane, over (turn, x, y), and its bias force. */
typedef struct {
    double turning, mixed_x, mixed_y, xx, xy, yy;
    double torque, force_x, force_y;
} orr_planar_sum;

/* A link of a tree in which nothing turns. Its articulated inertia changes only with the locks. */
typedef struct {
    orr_vec3 offset; /* from its parent's origin, at zero coordinate */
    orr_vec3 axis;
    int parent, q, u; /* the link's own, where they are near at hand */
    bool was_locked;  /* when the inertias were last formed */
} orr_slider;

/* The same link, if all the free slides lie along one line: the parts of its vectors along that. */
typedef struct {
    double along, coupling, mobility, mass;
    double passed;         /* the part of a force on it that reaches its parent */
    double driven_inertia; /* the force that a unit acceleration of its drive takes */
    double handed;         /* by its children other than the next link, during a pass */
    bool is_free;
} orr_line_link;

typedef struct orr_tree_fit {
    double *ones; /* positions or velocities that suit any joint */
    struct orr_body_block *bodies;
    int body_count;

    int normal;      /* the world axis that all hinges lie along */
    double *moments; /* of each link about it, through its centre */
    orr_planar_sum *forks;

    orr_slider *sliders; /* null if a link turns */
    orr_vec3 *handed;    /* to each fork by its children, during a pass */
    bool is_factored;
    int locked_count; /* when it was */

    orr_vec3 line; /* that the free slides lie along */
    orr_line_link *line_links;
} orr_tree_fit;

void ORR_KERNEL(orr_move_tree)(orr_mechanism *m, const double *q, const double *u);
void ORR_KERNEL(orr_move_links)(orr_mechanism *m, const double *q, const double *u, const int *links,
                                int count);
void ORR_KERNEL(orr_articulate_tree)(orr_mechanism *m);
void ORR_KERNEL(orr_accelerate_tree)(const orr_mechanism *m, const orr_response *response, double *udot);

void ORR_KERNEL(orr_move_sliders)(orr_mechanism *m, const double *q, const double *u);
void ORR_KERNEL(orr_factorize_sliders)(orr_mechanism *m);

ORR_DECLARE_KERNEL(orr_tree_kernel, orr_spatial_tree);
ORR_DECLARE_KERNEL(orr_tree_kernel, orr_planar_tree);
ORR_DECLARE_KERNEL(orr_tree_kernel, orr_sliding_tree);
ORR_DECLARE_KERNEL(orr_tree_kernel, orr_line_tree);

/* A tree of a thousand links outgrows the near caches, so the passes ask for their data this many links
 * early. */
enum { ORR_AHEAD = 10, ORR_LONG_TREE = 256 };

/* Whether a link leaves its sum at its parent's fork, and not for the link before it. */
static inline bool orr_feeds_fork(const orr_mechanism *m, int i) {
    return m->links[i].parent != i - 1 && m->links[m->links[i].parent].is_mobile;
}

/* Whether the inertias have been formed, and under the locks that hold now. */
static inline bool orr_sliders_are_factored(const orr_mechanism *m) {
    const orr_locks *locks = &m->locks;
    bool are_same = m->fit->is_factored && locks->count - locks->constrained_count == m->fit->locked_count;
    for (int k = locks->constrained_count; are_same && k < locks->count; k++) {
        are_same = m->fit->sliders[locks->links[k]].was_locked;
    }
    return are_same;
}

#endif
