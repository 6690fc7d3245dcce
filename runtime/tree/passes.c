/* Chooses the kernel that fits a tree, and lays out what it reads. */
#include "tree/bodies.h"
#include "tree/kernels.h"

/* An axis may be out of line by this much, which is what rounding leaves of a few right angles. */
static const double MOST_TILT = 1e-14;

void orr_tree_make_fit(orr_system *system) {
    orr_mechanism *m = system->mechanism;
    orr_pool *pool = &system->pool;
    orr_tree_fit *fit = m->fit = ORR_NEW(pool, 1, orr_tree_fit);
    m->tree_kernel = ORR_CHOOSE_KERNEL(system->avx2, orr_spatial_tree);
    if (!fit) {
        return;
    }
    fit->ones = ORR_NEW(pool, m->positions, double);
    for (int i = 0; fit->ones && i < m->positions; i++) {
        fit->ones[i] = 1;
    }
    if (m->has_hinges || m->has_balls) {
        fit->bodies = ORR_NEW(pool, m->tree_link_count / ORR_LANES + 1, orr_body_block);
        fit->moments = ORR_NEW(pool, m->tree_link_count, double);
        fit->forks = ORR_NEW(pool, m->fork_count, orr_planar_sum);
    } else {
        fit->sliders = ORR_NEW(pool, m->link_count, orr_slider);
        fit->handed = ORR_NEW(pool, m->fork_count, orr_vec3);
        fit->line_links = ORR_NEW(pool, m->link_count, orr_line_link);
    }
}

static void set_lane(orr_vec3_lanes *lanes, int lane, double x, double y, double z) {
    lanes->x[lane] = x;
    lanes->y[lane] = y;
    lanes->z[lane] = z;
}

/* The last block has no empty lane, and if it has two bodies or fewer its halves are alike. */
static void pack_bodies(const orr_mechanism *m) {
    int count = 0;
    for (int i = m->tree_link_count - 1; i > 0; i--) {
        orr_link *link = &m->links[i];
        bool is_body = link->is_mobile && link->turns && link->has_mass;
        link->is_chained = is_body && link->is_free && link->fork == ORR_NONE && !orr_feeds_fork(m, i);
        if (!is_body) {
            continue;
        }
        orr_body_block *block = &m->fit->bodies[count / ORR_LANES];
        const orr_vec3 *I = link->inertia.central.column, *c = &link->inertia.centre;
        int own = count++ % ORR_LANES;
        for (int lane = own; lane < ORR_LANES; lane += own == 0 ? 1 : 2) {
            block->motions[lane] = &m->motions[i];
            block->mass[lane] = link->inertia.mass;
            set_lane(&block->centre, lane, c->e[0], c->e[1], c->e[2]);
            set_lane(&block->moments, lane, I[0].e[0], I[1].e[1], I[2].e[2]);
            set_lane(&block->products, lane, I[0].e[1], I[1].e[2], I[2].e[0]);
        }
    }
    m->fit->body_count = count;
}

/* Hinges along the normal keep every axis in line, whatever the coordinates. A slide that nothing free leads
 * to only carries the plane about. */
static bool keeps_to_plane(const orr_mechanism *m, int i, int normal) {
    const orr_link *link = &m->links[i];
    const orr_spatial *axis = &m->motions[i].axis;
    if (link->kind == ORR_HINGE) {
        return orr_norm(orr_cross(axis->angular, orr_unit_axis(normal))) <= MOST_TILT;
    }
    return link->kind == ORR_SLIDE && (!link->is_mobile || fabs(axis->linear.e[normal]) <= MOST_TILT);
}

static bool fit_plane(const orr_mechanism *m, int normal) {
    for (int i = 1; i < m->tree_link_count; i++) {
        if (!keeps_to_plane(m, i, normal)) {
            return false;
        }
        orr_vec3 n = orr_unapply(&m->motions[i].pose.R, orr_unit_axis(normal));
        m->fit->moments[i] = orr_dot(n, orr_apply(&m->links[i].inertia.central, n));
    }
    m->fit->normal = normal;
    return true;
}

static void fit_sliders(const orr_mechanism *m) {
    for (int i = 1; i < m->link_count; i++) {
        const orr_link *link = &m->links[i];
        m->fit->sliders[i] =
            (orr_slider){.offset = orr_apply(&m->motions[link->parent].pose.R, link->placement.p),
                         .axis = m->motions[i].axis.linear,
                         .parent = link->parent,
                         .q = link->q,
                         .u = link->u};
    }
    m->fit->is_factored = false;
}

static bool fit_line(const orr_mechanism *m) {
    int first = 0;
    for (int i = 1; i < m->tree_link_count; i++) {
        first = first == 0 && m->links[i].is_free ? i : first;
        if (m->links[i].is_free &&
            orr_norm(orr_cross(m->motions[i].axis.linear, m->motions[first].axis.linear)) > MOST_TILT) {
            return false;
        }
    }
    m->fit->line = m->motions[first].axis.linear;
    return first > 0;
}

/* Whether a kernel fits is the same at all coordinates, so the axes are read at any. */
void orr_tree_choose_kernel(orr_system *system) {
    orr_mechanism *m = system->mechanism;
    m->tree_kernel = ORR_CHOOSE_KERNEL(system->avx2, orr_spatial_tree);
    m->tree_kernel->move(m, m->fit->ones, m->fit->ones);
    if (m->fit->sliders) {
        fit_sliders(m);
        m->tree_kernel = fit_line(m) ? ORR_CHOOSE_KERNEL(system->avx2, orr_line_tree)
                                     : ORR_CHOOSE_KERNEL(system->avx2, orr_sliding_tree);
        return;
    }
    pack_bodies(m);
    if (fit_plane(m, 2) || fit_plane(m, 1) || fit_plane(m, 0)) {
        m->tree_kernel = ORR_CHOOSE_KERNEL(system->avx2, orr_planar_tree);
    }
}
