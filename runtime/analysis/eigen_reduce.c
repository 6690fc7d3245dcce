/* The similarity transformations that come before the QR steps. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/eigen.h"

typedef struct {
    int reach; /* how many rows it depends on, however indirectly */
    int block; /* the first of the rows that it both depends on and feeds */
    int row;
} dependence;

static int compare_dependences(const void *first, const void *second) {
    const dependence *a = first, *b = second;
    return a->reach != b->reach   ? b->reach - a->reach
           : a->block != b->block ? a->block - b->block
                                  : a->row - b->row;
}

/* Warshall's transitive closure of the pattern of nonzeros. */
static void close_pattern(orr_matrix matrix, unsigned char *reaches) {
    size_t n = (size_t)matrix.size;
    for (size_t i = 0; i < n * n; i++) {
        reaches[i] = matrix.entries[i] != 0 || i % (n + 1) == 0;
    }
    for (size_t k = 0; k < n; k++) {
        for (size_t i = 0; i < n; i++) {
            if (reaches[i * n + k]) {
#pragma omp simd
                for (size_t j = 0; j < n; j++) {
                    reaches[i * n + j] |= reaches[k * n + j];
                }
            }
        }
    }
}

/* A row that depends on another without feeding it reaches further, and so comes before it. */
static void order_blocks(orr_eigen *eigen, const unsigned char *reaches, dependence *rows) {
    int n = eigen->hessenberg.size;
    for (int i = 0; i < n; i++) {
        rows[i] = (dependence){.row = i};
        for (int j = n - 1; j >= 0; j--) {
            rows[i].reach += reaches[i * n + j];
            rows[i].block = reaches[i * n + j] && reaches[j * n + i] ? j : rows[i].block;
        }
    }
    qsort(rows, (size_t)n, sizeof *rows, compare_dependences);
    for (int i = n - 1; i >= 0; i--) {
        eigen->order[i] = rows[i].row;
        eigen->block_end[i] =
            i + 1 < n && rows[i + 1].block == rows[i].block ? eigen->block_end[i + 1] : i + 1;
    }
}

/* Scales a row and its column by a power of two, if that brings their sizes within the block closer. */
static bool balance_row(orr_eigen *eigen, int i, int first, int end) {
    orr_matrix h = eigen->hessenberg;
    double row = 0, column = 0;
    for (int j = first; j < end; j++) {
        row += j == i ? 0 : fabs(orr_row_of(h, i)[j]);
        column += j == i ? 0 : fabs(orr_row_of(h, j)[i]);
    }
    double factor = exp2(round((log2(row) - log2(column)) / 2));
    if (!(column * factor + row / factor < 0.95 * (column + row))) {
        return false;
    }
    for (int j = 0; j < h.size; j++) {
        orr_row_of(h, i)[j] /= factor;
        orr_row_of(h, j)[i] *= factor;
    }
    eigen->scales[i] *= factor;
    return true;
}

static void balance(orr_eigen *eigen, int first, int end) {
    for (bool changed = end > first + 1; changed;) {
        changed = false;
        for (int i = first; i < end; i++) {
            changed |= balance_row(eigen, i, first, end);
        }
    }
}

/* Householder's reflection I - v v' from both sides, which clears column k below its subdiagonal. */
static void clear_column(orr_eigen *eigen, int k, double *work) {
    orr_matrix h = eigen->hessenberg;
    int end = eigen->block_end[k], count = end - k - 1, width = h.size - k - 1;
    double *v = orr_row_of(eigen->reflectors, k) + k + 1, length = 0;
    for (int i = 0; i < count; i++) {
        v[i] = orr_row_of(h, k + 1 + i)[k];
        length = hypot(length, v[i]);
    }
    if (length == 0) {
        return;
    }
    double pivot = -copysign(length, v[0]), scale = sqrt(length) * sqrt(length + fabs(v[0]));
    v[0] -= pivot;
    memset(work, 0, (size_t)width * sizeof *work);
    for (int i = 0; i < count; i++) {
        v[i] /= scale;
        orr_accumulate(work, v[i], orr_row_of(h, k + 1 + i) + k + 1, width);
    }
    for (int i = 0; i < count; i++) {
        double *row = orr_row_of(h, k + 1 + i);
        row[k] = i == 0 ? pivot : 0;
        orr_accumulate(row + k + 1, -v[i], work, width);
    }
    for (int i = 0; i < end; i++) {
        double *row = orr_row_of(h, i) + k + 1;
        orr_accumulate(row, -orr_inner(row, v, count), v, count);
    }
}

orr_status orr_eigen_reduce(orr_eigen *eigen, orr_matrix matrix) {
    orr_pool *pool = eigen->analysis->pool;
    int n = matrix.size;
    eigen->hessenberg = (orr_matrix){n, ORR_NEW(pool, n * n, double)};
    eigen->reflectors = (orr_matrix){n, ORR_NEW(pool, n * n, double)};
    eigen->order = ORR_NEW(pool, n, int);
    eigen->block_end = ORR_NEW(pool, n, int);
    eigen->scales = ORR_NEW(pool, n, double);
    unsigned char *reaches = ORR_NEW(pool, n * n, unsigned char);
    dependence *rows = ORR_NEW(pool, n, dependence);
    double *work = ORR_NEW(pool, n, double);
    if (orr_pool_failed(pool)) {
        return ORR_NO_MEMORY;
    }

    close_pattern(matrix, reaches);
    order_blocks(eigen, reaches, rows);
    for (int i = 0; i < n; i++) {
        eigen->scales[i] = 1;
        for (int j = 0; j < n; j++) {
            orr_row_of(eigen->hessenberg, i)[j] = orr_row_of(matrix, eigen->order[i])[eigen->order[j]];
        }
    }
    for (int first = 0; first < n; first = eigen->block_end[first]) {
        balance(eigen, first, eigen->block_end[first]);
    }
    for (int k = 0; k < n; k++) {
        ORR_TRY(eigen->analysis->poll(eigen->system));
        if (k + 2 < eigen->block_end[k]) {
            clear_column(eigen, k, work);
        }
    }
    return ORR_OK;
}
