#include "evaluate/mobility.h"

#include <float.h>

#include "evaluate/motion.h"
#include "math/order.h"
#include "tree/mechanism.h"

/* An entry is rounding if it is this part of both its diagonal entries, for each link that a pass goes
 * through. One alone would not do: a feather's is huge, yet it feels all that shakes the floor. */
static const double ROUNDING = 8 * DBL_EPSILON;

orr_mobility orr_mobility_new(orr_system *system) {
    int count = system->layout.velocities, blocks = (count + ORR_LANES - 1) / ORR_LANES;
    return (orr_mobility){.count = count,
                          .blocks = blocks,
                          .bands = ORR_NEW(&system->pool, blocks, orr_band),
                          .diagonal = ORR_NEW(&system->pool, count, double),
                          .work = ORR_NEW(&system->pool, (ORR_LANES + 1) * count, double)};
}

static double *row_of(const orr_mobility *mobility, int lane) {
    return mobility->work + (size_t)(lane + 1) * (size_t)mobility->count;
}

/* The matrix is symmetric, so a row is the response to an impulse. */
static orr_band find_rows(const orr_mobility *mobility, orr_system *system, int block, int rows) {
    orr_band band = {mobility->count, 0, mobility->entry_count};
    double *impulse = mobility->work, negligible = ROUNDING * mobility->count;
    for (int lane = 0; lane < rows; lane++) {
        int i = ORR_LANES * block + lane;
        double *row = row_of(mobility, lane);
        impulse[i] = 1;
        orr_respond(system, impulse, row);
        impulse[i] = 0;
        mobility->diagonal[i] = row[i];
        for (int j = 0; j < mobility->count; j++) {
            if (fabs(row[j]) > negligible * orr_lesser(row[i], mobility->diagonal[j])) {
                band.first = j < band.first ? j : band.first;
                band.end = j < band.end ? band.end : j + 1;
            }
        }
    }
    band.first = band.first < band.end ? band.first : 0;
    return band;
}

orr_status orr_mobility_form(orr_mobility *mobility, orr_system *system, int most_entries) {
    const orr_mechanism *m = system->mechanism;
    for (int i = 1; i < m->link_count; i++) { /* a lower bound, until its row is found */
        mobility->diagonal[m->links[i].u] = m->motions[i].mobility;
    }
    mobility->entry_count = 0;
    for (int block = 0; block < mobility->blocks && mobility->entry_count <= most_entries; block++) {
        int left = mobility->count - ORR_LANES * block, rows = left < ORR_LANES ? left : ORR_LANES;
        orr_band band = mobility->bands[block] = find_rows(mobility, system, block, rows);
        size_t wanted = (size_t)band.place + (size_t)(band.end - band.first) + 1;
        orr_lanes *entries = orr_reserve(&system->pool, mobility->entries, wanted, sizeof *entries);
        if (orr_pool_failed(&system->pool)) {
            return ORR_NO_MEMORY;
        }
        mobility->entries = entries;
        for (int j = band.first; j < band.end; j++) {
            orr_lanes *entry = &entries[mobility->entry_count++];
            for (int lane = 0; lane < ORR_LANES; lane++) {
                (*entry)[lane] = lane < rows ? row_of(mobility, lane)[j] : 0;
            }
        }
    }
    return ORR_OK;
}

double orr_mobility_norm(const orr_mobility *mobility, const double *diagonal) {
    double largest = 0;
    for (const orr_band *band = mobility->bands; band < mobility->bands + mobility->blocks; band++) {
        const double *entry = (const double *)(mobility->entries + band->place);
        double sums[ORR_LANES] = {0};
        for (int j = band->first; j < band->end; j++, entry += ORR_LANES) {
            for (int lane = 0; lane < ORR_LANES; lane++) {
                sums[lane] += fabs(entry[lane] * diagonal[j]);
            }
        }
        for (int lane = 0; lane < ORR_LANES; lane++) {
            largest = orr_greater(sums[lane], largest);
        }
    }
    return largest;
}
