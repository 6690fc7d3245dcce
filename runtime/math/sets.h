/* Disjoint sets of small integers. Each set's root is its least member, so nothing depends on the order of
 * the joins. */
#ifndef ORR_MATH_SETS_H
#define ORR_MATH_SETS_H

static inline void orr_sets_clear(int *sets, int count) {
    for (int i = 0; i < count; i++) {
        sets[i] = i;
    }
}

static inline int orr_sets_find(int *sets, int member) {
    while (sets[member] != member) {
        member = sets[member] = sets[sets[member]];
    }
    return member;
}

static inline void orr_sets_join(int *sets, int a, int b) {
    a = orr_sets_find(sets, a);
    b = orr_sets_find(sets, b);
    sets[a > b ? a : b] = a > b ? b : a;
}

/* For qsort. */
static inline int orr_compare_integers(const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

#endif
