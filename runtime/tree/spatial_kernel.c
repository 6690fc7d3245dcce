/* The inward pass of the articulated-body algorithm with known accelerations, for any tree (Featherstone
 * 2008, ch. 7 and 9). The links above a subtree's origin only slide, and need only forces and the mass block,
 * which are the same about any point. */
#include "math/spread.h"
#include "tree/bodies.h"
#include "tree/kernels.h"

/* The bodies' terms, found a few blocks at a time as the pass comes to need them. */
typedef struct {
    orr_body_terms terms;
    int found; /* so far, in whole blocks */
    int next;  /* among the terms */
} supply;

/* Some body is left. */
ORR_NOINLINE void refill(const orr_tree_fit *fit, supply *bodies) {
    int first = 0;
    do {
        const orr_body_block *block = &fit->bodies[bodies->found / ORR_LANES];
        if (fit->body_count - bodies->found > 2) {
            orr_find_body_terms(block, ORR_LANES, &bodies->terms, first);
        } else {
            orr_find_body_terms(block, 2, &bodies->terms, first);
        }
        bodies->found += ORR_LANES;
        first += ORR_LANES;
    } while (first < ORR_BODIES_AT_ONCE && bodies->found < fit->body_count);
    bodies->next = 0;
}

/* a + b c, element by element */
ORR_INLINE orr_vec3 plus(orr_vec3 a, orr_vec3 b, orr_vec3 c) {
    return orr_add(a, orr_times(b, c));
}

ORR_INLINE orr_vec3 less(orr_vec3 a, orr_vec3 b, orr_vec3 c) {
    return orr_sub(a, orr_times(b, c));
}

/* Adds a body's inertia, [J, h x; -h x, m], and returns its bias force. */
ORR_INLINE orr_spatial add_body(const orr_body_terms *terms, int body, orr_articulated_inertia *I) {
    I->turning = orr_add(I->turning, terms->moments[body]);
    I->turning_above = orr_add(I->turning_above, terms->products[body]);
    I->mixed_above = orr_sub(I->mixed_above, terms->first_moments[body]);
    I->mixed_below = orr_add(I->mixed_below, terms->first_moments[body]);
    I->sliding = orr_add_scaled(I->sliding, orr_vec(1, 1, 1), terms->masses[body]);
    return (orr_spatial){terms->torques[body], terms->forces[body]};
}

/* What a link's subtree opposes to a motion along its axis S. */
typedef struct {
    orr_spatial momentum; /* U = I S */
    orr_spread pivot;     /* D = S'U */
    orr_spread excess;    /* of the effort over S'p, for the bias force p */
} resistance;

ORR_INLINE resistance resist(const orr_mechanism *m, int i, const orr_articulated_inertia *I, orr_spatial p) {
    const orr_spatial *S = &m->motions[i].axis;
    const orr_vec3 w = S->angular, v = S->linear, w_on = orr_yzx(w), v_on = orr_yzx(v);
    orr_vec3 angular = orr_zxy(plus(orr_times(I->turning_above, w), I->mixed_below, v));
    orr_vec3 linear = orr_zxy(plus(orr_times(I->sliding_above, v), I->mixed_above, w));
    angular = orr_add(angular, plus(plus(plus(orr_times(I->turning, w), I->mixed, v), I->turning_above, w_on),
                                    I->mixed_above, v_on));
    linear = orr_add(linear, plus(plus(plus(orr_times(I->sliding, v), I->mixed, w), I->sliding_above, v_on),
                                  I->mixed_below, w_on));
    orr_spatial U = {angular, linear};
    return (resistance){U, orr_spread_dot(*S, U) + m->links[i].armature,
                        m->efforts[m->links[i].u] - orr_spread_dot(*S, p)};
}

/* Takes a free link's motion out of its subtree: I -= U U'/D, and p += U excess/D. */
ORR_INLINE void eliminate(const orr_mechanism *m, int i, orr_spatial U, orr_spread mobility, orr_spread own,
                          orr_articulated_inertia *I, orr_spatial p, orr_spatial *felt) {
    const orr_vec3 angular = orr_spread_scale(U.angular, mobility),
                   linear = orr_spread_scale(U.linear, mobility);
    const orr_vec3 angular_on = orr_yzx(U.angular), linear_on = orr_yzx(U.linear);
    I->turning_above = less(I->turning_above, angular, angular_on);
    I->mixed_below = less(I->mixed_below, linear, angular_on);
    I->sliding_above = less(I->sliding_above, linear, linear_on);
    I->mixed_above = less(I->mixed_above, angular, linear_on);
    I->turning = less(I->turning, angular, U.angular);
    I->mixed = less(I->mixed, angular, U.linear);
    I->sliding = less(I->sliding, linear, U.linear);
    p = orr_spread_add_scaled(p, U, own);
    felt->angular = p.angular;
    felt->linear = p.linear;
    m->motions[i].coupling.angular = angular;
    m->motions[i].coupling.linear = linear;
    m->motions[i].mobility = orr_spread_value(mobility);
    m->actual.own[i] = orr_spread_value(own);
}

#define EACH_DIAGONAL(DO)                                                                                    \
    DO(turning), DO(turning_above), DO(mixed), DO(mixed_above), DO(mixed_below), DO(sliding),                \
        DO(sliding_above)

/* Member by member, which keeps the vectors in registers. */
ORR_INLINE void copy(orr_articulated_inertia *to, const orr_articulated_inertia *from) {
#define COPY(member) to->member = from->member
    EACH_DIAGONAL(COPY);
}

ORR_INLINE void clear(orr_articulated *sum) {
#define CLEAR(member) sum->inertia.member = orr_zero()
    EACH_DIAGONAL(CLEAR);
    sum->force.angular = sum->force.linear = orr_zero();
}

ORR_INLINE void add_articulated(orr_articulated *sum, const orr_articulated *other) {
#define ADD(member) sum->inertia.member = orr_add(sum->inertia.member, other->inertia.member)
    EACH_DIAGONAL(ADD);
    sum->force = orr_spatial_add(sum->force, other->force);
}

ORR_INLINE bool is_in_chain(const orr_link *link) {
    return link->is_chained && !link->is_locked;
}

ORR_INLINE orr_spatial add_loaded_body(const orr_mechanism *m, int i, const orr_body_terms *terms, int body,
                                       orr_articulated_inertia *I, const orr_spatial *beyond) {
    orr_spatial p = orr_spatial_add(add_body(terms, body, I), *beyond);
    return m->has_link_loads ? orr_spatial_sub(p, m->actual.loads[i]) : p;
}

/* Passes a chain from link i inward, as far as the bodies' terms last, and returns the link that is next.
 * So that a link need not wait for the division of the one beyond, its resistance is formed before that one
 * is eliminated, and then corrected by g = S'U: U -= U g/D, D -= g g/D and excess -= g excess/D. */
ORR_NOINLINE int pass_chain(const orr_mechanism *restrict m, int i, supply *bodies, orr_articulated *sum) {
    orr_articulated_inertia I;
    int body = bodies->next;
    copy(&I, &sum->inertia);
    orr_spatial p = add_loaded_body(m, i, &bodies->terms, body++, &I, &sum->force);
    sum->force.angular = p.angular, sum->force.linear = p.linear;
    resistance last = resist(m, i, &I, p);
    m->motions[i].pivot = orr_spread_value(last.pivot);
    orr_spread mobility = 1 / last.pivot, own = last.excess * mobility;
    orr_spatial U = last.momentum;
    for (i--; body < ORR_BODIES_AT_ONCE && is_in_chain(&m->links[i]) && !m->links[i].is_leaf; i--) {
        if (m->link_count > ORR_LONG_TREE) {
            ORR_PREFETCH(&m->motions[i], -ORR_BODIES_AT_ONCE, pose, bias);
            ORR_PREFETCH(&m->links[i], -ORR_AHEAD, armature, is_leaf);
        }
        p = add_loaded_body(m, i, &bodies->terms, body++, &I, &sum->force);
        orr_spread g = orr_spread_dot(m->motions[i].axis, U);
        resistance now = resist(m, i, &I, p);
        eliminate(m, i + 1, U, mobility, own, &I, p, &sum->force);
        orr_spread share = -g * mobility, pivot = now.pivot + share * g;
        U = orr_spread_add_scaled(now.momentum, U, share);
        mobility = 1 / pivot;
        own = (now.excess - g * own) * mobility;
        m->motions[i].pivot = orr_spread_value(pivot);
    }
    eliminate(m, i + 1, U, mobility, own, &I, sum->force, &sum->force);
    copy(&sum->inertia, &I);
    bodies->next = body;
    return i;
}

/* Adds a link's own inertia to the sum, and returns its own bias force. One that cannot turn resists only by
 * its mass. */
ORR_INLINE orr_spatial add_link(const orr_mechanism *m, int i, supply *bodies, orr_articulated_inertia *I) {
    const orr_link *link = &m->links[i];
    if (!link->turns) {
        I->sliding = orr_add_scaled(I->sliding, orr_vec(1, 1, 1), link->inertia.mass);
        return (orr_spatial){orr_zero(), orr_scale(m->motions[i].bias.linear, link->inertia.mass)};
    }
    if (!link->has_mass) {
        return orr_spatial_zero();
    }
    if (bodies->next == ORR_BODIES_AT_ONCE) {
        refill(m->fit, bodies);
    }
    return add_body(&bodies->terms, bodies->next++, I);
}

/* A link that is driven or locked passes on all its inertia, and p + U udot. */
ORR_INLINE void hold(const orr_mechanism *m, int i, const resistance *r, orr_spatial p,
                     orr_articulated *sum) {
    orr_link_motion *motion = &m->motions[i];
    m->locked_pivots[i] = (orr_locked_pivot){r->momentum, orr_spread_value(r->excess)};
    if (m->links[i].is_locked) {
        motion->coupling = orr_spatial_zero();
        motion->pivot = orr_spread_value(r->pivot);
        motion->mobility = m->actual.own[i] = 0;
    }
    sum->force = orr_spatial_add_scaled(p, r->momentum, m->actual.own[i]);
}

ORR_INLINE void pass_link(const orr_mechanism *m, int i, supply *bodies, orr_articulated *sum) {
    const orr_link *link = &m->links[i];
    if (link->fork != ORR_NONE) {
        add_articulated(sum, &m->forks[link->fork]);
    }
    orr_spatial p = orr_spatial_sub(add_link(m, i, bodies, &sum->inertia), m->actual.loads[i]);
    p = orr_spatial_add(p, sum->force);
    resistance r = resist(m, i, &sum->inertia, p);
    if (link->is_free && !link->is_locked) {
        orr_spread mobility = 1 / r.pivot;
        m->motions[i].pivot = orr_spread_value(r.pivot);
        eliminate(m, i, r.momentum, mobility, r.excess * mobility, &sum->inertia, p, &sum->force);
    } else {
        hold(m, i, &r, p, sum);
    }
    if (orr_feeds_fork(m, i)) {
        orr_articulated *fork = &m->forks[m->links[link->parent].fork];
        if (link->opens_fork) {
            clear(fork);
        }
        add_articulated(fork, sum);
    }
}

/* Along a chain the sum passes straight from each link to the one before; only forks store one. */
void ORR_KERNEL(orr_articulate_tree)(orr_mechanism *m) {
    orr_articulated sum;
    supply bodies;
    bodies.found = 0;
    bodies.next = ORR_BODIES_AT_ONCE;
    for (int i = m->tree_link_count - 1; i > 0;) {
        const orr_link *link = &m->links[i];
        if (link->is_leaf) {
            clear(&sum);
        }
        if (is_in_chain(link)) {
            if (bodies.next == ORR_BODIES_AT_ONCE) {
                refill(m->fit, &bodies);
            }
            i = pass_chain(m, i, &bodies, &sum);
        } else if (link->is_mobile) {
            pass_link(m, i--, &bodies, &sum);
        } else {
            i--;
        }
    }
}

const orr_tree_kernel ORR_KERNEL(orr_spatial_tree) = {
    "spatial", ORR_KERNEL(orr_move_tree), ORR_KERNEL(orr_move_links), ORR_KERNEL(orr_articulate_tree),
    ORR_KERNEL(orr_accelerate_tree)};
