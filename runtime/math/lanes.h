/* Four numbers that one operation treats alike, and four vectors held element by element. A cross product in
 * this form needs no shuffles, and its four lanes hide each other's latency. */
#ifndef ORR_MATH_LANES_H
#define ORR_MATH_LANES_H

#include "math/vec3.h"

enum { ORR_LANES = 4 };

typedef double orr_lanes __attribute__((vector_size(32), aligned(32)));

typedef struct {
    orr_lanes x, y, z;
} orr_vec3_lanes;

#ifdef ORR_AVX2_KERNEL

ORR_INLINE __m256d orr_halves(const orr_vec3 *low, const orr_vec3 *high, int first, int count) {
    __m256d own = _mm256_broadcast_pd((const __m128d *)((const double *)low + first));
    return count > 2 ? _mm256_blend_pd(
                           own, _mm256_broadcast_pd((const __m128d *)((const double *)high + first)), 0xC)
                     : own;
}

/* Both of these transpose. With a `count` of 2 they may leave out the last two lanes. */
ORR_INLINE orr_vec3_lanes orr_lanes_gather(const orr_vec3 *a, const orr_vec3 *b, const orr_vec3 *c,
                                           const orr_vec3 *d, int count) {
    __m256d even = orr_halves(a, c, 0, count), odd = orr_halves(b, d, 0, count);
    return (orr_vec3_lanes){_mm256_unpacklo_pd(even, odd), _mm256_unpackhi_pd(even, odd),
                            _mm256_unpacklo_pd(orr_halves(a, c, 2, count), orr_halves(b, d, 2, count))};
}

ORR_INLINE void orr_lanes_scatter(orr_vec3_lanes v, orr_vec3 *to, int count) {
    __m256d even_xy = _mm256_unpacklo_pd(v.x, v.y), even_z = _mm256_unpacklo_pd(v.z, _mm256_setzero_pd());
    __m256d odd_xy = _mm256_unpackhi_pd(v.x, v.y), odd_z = _mm256_unpackhi_pd(v.z, _mm256_setzero_pd());
    if (count == 2) { /* the halves are alike */
        to[0].e = _mm256_blend_pd(even_xy, even_z, 0xC);
        to[1].e = _mm256_blend_pd(odd_xy, odd_z, 0xC);
        return;
    }
    to[0].e = _mm256_insertf128_pd(even_xy, _mm256_castpd256_pd128(even_z), 1);
    to[1].e = _mm256_insertf128_pd(odd_xy, _mm256_castpd256_pd128(odd_z), 1);
    to[2].e = _mm256_permute2f128_pd(even_xy, even_z, 0x31);
    to[3].e = _mm256_permute2f128_pd(odd_xy, odd_z, 0x31);
}

ORR_INLINE orr_lanes orr_lanes_max(orr_lanes a, orr_lanes b) {
    return _mm256_max_pd(a, b);
}

ORR_INLINE orr_lanes orr_lanes_min(orr_lanes a, orr_lanes b) {
    return _mm256_min_pd(a, b);
}

#else

ORR_INLINE orr_vec3_lanes orr_lanes_gather(const orr_vec3 *a, const orr_vec3 *b, const orr_vec3 *c,
                                           const orr_vec3 *d, int count) {
    (void)count;
    return (orr_vec3_lanes){{a->e[0], b->e[0], c->e[0], d->e[0]},
                            {a->e[1], b->e[1], c->e[1], d->e[1]},
                            {a->e[2], b->e[2], c->e[2], d->e[2]}};
}

ORR_INLINE void orr_lanes_scatter(orr_vec3_lanes v, orr_vec3 *to, int count) {
    for (int lane = 0; lane < count; lane++) {
        to[lane] = orr_vec(v.x[lane], v.y[lane], v.z[lane]);
    }
}

ORR_INLINE orr_lanes orr_lanes_max(orr_lanes a, orr_lanes b) {
    return (orr_lanes){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1], a[2] > b[2] ? a[2] : b[2],
                       a[3] > b[3] ? a[3] : b[3]};
}

ORR_INLINE orr_lanes orr_lanes_min(orr_lanes a, orr_lanes b) {
    return -orr_lanes_max(-a, -b);
}

#endif

ORR_INLINE orr_lanes orr_lanes_abs(orr_lanes a) {
    return orr_lanes_max(a, -a);
}

/* a + s b */
ORR_INLINE orr_vec3_lanes orr_lanes_add_scaled(orr_vec3_lanes a, orr_vec3_lanes b, orr_lanes s) {
    return (orr_vec3_lanes){a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
}

ORR_INLINE orr_vec3_lanes orr_lanes_scale(orr_vec3_lanes a, orr_lanes s) {
    return (orr_vec3_lanes){a.x * s, a.y * s, a.z * s};
}

/* a + b x c */
ORR_INLINE orr_vec3_lanes orr_lanes_add_cross(orr_vec3_lanes a, orr_vec3_lanes b, orr_vec3_lanes c) {
    return (orr_vec3_lanes){a.x + b.y * c.z - b.z * c.y, a.y + b.z * c.x - b.x * c.z,
                            a.z + b.x * c.y - b.y * c.x};
}

ORR_INLINE orr_lanes orr_lanes_dot(orr_vec3_lanes a, orr_vec3_lanes b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

#endif
