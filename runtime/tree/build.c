/* Turns the tree of edges into links, and makes the work space. Nothing here depends on a parameter. */
#include "tree/passes.h"

static int count_freedoms(const orr_edge *edge) {
    int freedoms = 0;
    for (int i = 0; i < edge->axis_count; i++) {
        freedoms += edge->axes[i].kind == ORR_BALL ? 3 : 1;
    }
    return freedoms;
}

static int add_link(orr_mechanism *m, orr_link link, const orr_axis *axis) {
    int i = m->link_count++;
    const orr_link *parent = &m->links[link.parent];
    link.drive = axis->drive;
    link.unnamed = axis->unnamed;
    link.turns = parent->turns || link.kind != ORR_SLIDE;
    link.origin = parent->turns ? parent->origin : i;
    link.extends_hinges = link.kind == ORR_HINGE && link.parent == i - 1 && parent->turns;
    link.is_free = m->edges[link.edge].in_tree && axis->drive == ORR_FREE;
    link.is_mobile = link.is_free || parent->is_mobile;
    link.fork = link.column = ORR_NONE;
    m->links[i] = link;
    m->has_hinges |= link.kind == ORR_HINGE;
    m->has_balls |= link.kind == ORR_REST_OF_BALL;
    m->has_kinematic_drives |= axis->drive > ORR_BY_ACCELERATION;
    if (axis->drive != ORR_FREE) {
        m->drives[m->drive_count++] = (orr_drive){.link = i, .signal = axis->signal};
    }
    return i;
}

/* Adds a joint's links under `parent`, and returns the last. Coordinates keep the joint's own order, in
 * which a ball comes last, whichever way the links run. */
static int add_joint(orr_mechanism *m, int index, int parent) {
    orr_edge *edge = &m->edges[index];
    edge->q = m->positions;
    edge->u = m->velocities;
    edge->first_link = m->link_count;
    for (int k = 0; k < edge->axis_count; k++) {
        int place = edge->reversed ? edge->axis_count - 1 - k : k;
        const orr_axis *axis = &edge->axes[place];
        bool is_ball = axis->kind == ORR_BALL;
        orr_link link = {.edge = index, .q = edge->q + place, .u = edge->u + place, .parent = parent};
        link.kind = is_ball && edge->reversed ? ORR_REVERSED_BALL : axis->kind;
        parent = add_link(m, link, axis);
        for (int rest = 0; is_ball && rest < 2; rest++) {
            link.kind = ORR_REST_OF_BALL;
            link.parent = parent;
            link.u++;
            parent = add_link(m, link, axis);
        }
        m->positions += is_ball ? 4 : 1;
    }
    m->velocities += edge->freedoms;
    return parent;
}

static void grow_tree(orr_mechanism *m) {
    m->links[ORR_GROUND] = (orr_link){.edge = ORR_NONE, .fork = ORR_NONE, .column = ORR_NONE};
    m->link_count = 1;
    m->nodes[ORR_GROUND].edge = ORR_NONE;
    for (int i = 0; i < m->node_count - 1; i++) {
        orr_edge *edge = &m->edges[m->tree[i]];
        const orr_node *parent = orr_node_of(m, edge->reversed ? edge->to : edge->from);
        orr_node *child = &m->nodes[m->ports[edge->reversed ? edge->from : edge->to].node];
        edge->in_tree = true;
        child->edge = m->tree[i];
        child->depth = parent->depth + 1;
        child->link = edge->kind == ORR_JOINT ? add_joint(m, m->tree[i], parent->link) : parent->link;
    }
    m->tree_link_count = m->link_count;
}

/* Returns the number of forks. */
static int find_forks(const orr_mechanism *m) {
    int forks = 0;
    for (int i = m->tree_link_count - 1; i > 0; i--) {
        orr_link *link = &m->links[i], *parent = &m->links[link->parent];
        link->is_leaf = i + 1 == m->tree_link_count || m->links[i + 1].parent != i;
        if (link->parent != i - 1 && parent->is_mobile && parent->fork == ORR_NONE) {
            parent->fork = forks++;
            link->opens_fork = true;
        }
    }
    return forks;
}

/* A joint outside the tree keeps its links, which follow the tree's. */
static void add_cut_joints(orr_mechanism *m) {
    for (int i = 0; i < m->edge_count; i++) {
        orr_edge *edge = &m->edges[i];
        if (!edge->in_tree) {
            int base = orr_node_of(m, edge->from)->link;
            edge->last_link = edge->kind == ORR_JOINT ? add_joint(m, i, base) : base;
        }
    }
}

static orr_response new_response(orr_pool *pool, int links) {
    return (orr_response){ORR_NEW(pool, links, orr_spatial), ORR_NEW(pool, links, double),
                          ORR_NEW(pool, links, orr_spatial)};
}

static void make_work_space(orr_pool *pool, orr_mechanism *m) {
    m->fork_count = find_forks(m);
    m->forks = ORR_NEW(pool, m->fork_count, orr_articulated);
    m->motions = ORR_NEW(pool, m->link_count, orr_link_motion);
    m->locked_pivots = orr_alloc_raw(pool, (size_t)m->link_count, sizeof(orr_locked_pivot));
    m->origins = ORR_NEW(pool, m->link_count, orr_vec3);
    m->sines = ORR_NEW(pool, m->positions + 3, double);
    m->cosines = ORR_NEW(pool, m->positions + 3, double);
    m->efforts = ORR_NEW(pool, m->velocities, double);
    m->step = ORR_NEW(pool, m->velocities, double);
    m->effort_indeterminacies = ORR_NEW(pool, m->velocities, double);

    m->saved = ORR_NEW(pool, m->positions + m->velocities, double);
    m->actual = new_response(pool, m->link_count);
    m->probe = new_response(pool, m->link_count);
    m->node_loads = ORR_NEW(pool, m->node_count, orr_spatial);
}

orr_status orr_tree_build(orr_system *system) {
    orr_mechanism *m = system->mechanism;
    orr_pool *pool = &system->pool;
    int freedoms = 0;
    for (int i = 0; i < m->edge_count; i++) {
        freedoms += m->edges[i].freedoms = count_freedoms(&m->edges[i]);
    }
    m->links = ORR_NEW(pool, freedoms + 2, orr_link); /* the ground comes first, and a blank ends the list */
    m->drives = ORR_NEW(pool, freedoms, orr_drive);

    if (orr_pool_failed(pool)) {
        return ORR_NO_MEMORY;
    }
    grow_tree(m);
    add_cut_joints(m);
    make_work_space(pool, m);
    orr_tree_make_fit(system);
    orr_state_claim(&system->state, pool, &m->start, (size_t)(m->positions + m->velocities) * sizeof(double));
    orr_state_claim(&system->state, pool, &m->measured_lengths, (size_t)m->edge_count * sizeof(double));
    if (orr_pool_failed(pool)) {
        return ORR_NO_MEMORY;
    }

    m->is_stale = true;
    system->layout.positions = system->layout.mechanism_positions = m->positions;
    system->layout.velocities = system->layout.mechanism_velocities = m->velocities;
    m->force_pass = 1;
    return ORR_OK;
}
