/* 3-vectors, padded to four lanes so that a vector kernel holds one in a register. The fourth lane
 * is always zero, and both builds lay a vector out alike. */
#ifndef ORR_MATH_VEC3_H
#define ORR_MATH_VEC3_H

#include <math.h>

#include "math/kernel.h"

#ifdef ORR_AVX2_KERNEL
#include <immintrin.h>

typedef struct {
    __m256d e;
} orr_vec3;

ORR_INLINE orr_vec3 orr_add(orr_vec3 a, orr_vec3 b) {
    return (orr_vec3){a.e + b.e};
}

ORR_INLINE orr_vec3 orr_sub(orr_vec3 a, orr_vec3 b) {
    return (orr_vec3){a.e - b.e};
}

ORR_INLINE orr_vec3 orr_scale(orr_vec3 a, double s) {
    return (orr_vec3){a.e * s};
}

/* Lane by lane. */
ORR_INLINE orr_vec3 orr_times(orr_vec3 a, orr_vec3 b) {
    return (orr_vec3){a.e * b.e};
}

ORR_INLINE double orr_sum(orr_vec3 a) {
    __m128d half = _mm256_castpd256_pd128(a.e) + _mm256_extractf128_pd(a.e, 1);
    return half[0] + half[1];
}

ORR_INLINE orr_vec3 orr_yzx(orr_vec3 a) {
    return (orr_vec3){_mm256_permute4x64_pd(a.e, 0xC9)};
}

ORR_INLINE orr_vec3 orr_zxy(orr_vec3 a) {
    return (orr_vec3){_mm256_permute4x64_pd(a.e, 0xD2)};
}

/* (a.v, b.v, c.v) */
ORR_INLINE orr_vec3 orr_dots(orr_vec3 a, orr_vec3 b, orr_vec3 c, orr_vec3 v) {
    __m256d x = a.e * v.e, y = b.e * v.e, z = c.e * v.e, zero = _mm256_setzero_pd();
    __m256d xy = _mm256_unpacklo_pd(x, y) + _mm256_unpackhi_pd(x, y);
    __m256d z0 = _mm256_unpacklo_pd(z, zero) + _mm256_unpackhi_pd(z, zero);
    return (orr_vec3){_mm256_blend_pd(xy, z0, 0xC) + _mm256_permute2f128_pd(xy, z0, 0x21)};
}

#else

typedef struct {
    _Alignas(32) double e[4];
} orr_vec3;

ORR_INLINE orr_vec3 orr_add(orr_vec3 a, orr_vec3 b) {
    return (orr_vec3){{a.e[0] + b.e[0], a.e[1] + b.e[1], a.e[2] + b.e[2], 0}};
}

ORR_INLINE orr_vec3 orr_sub(orr_vec3 a, orr_vec3 b) {
    return (orr_vec3){{a.e[0] - b.e[0], a.e[1] - b.e[1], a.e[2] - b.e[2], 0}};
}

ORR_INLINE orr_vec3 orr_scale(orr_vec3 a, double s) {
    return (orr_vec3){{a.e[0] * s, a.e[1] * s, a.e[2] * s, 0}};
}

/* Lane by lane. */
ORR_INLINE orr_vec3 orr_times(orr_vec3 a, orr_vec3 b) {
    return (orr_vec3){{a.e[0] * b.e[0], a.e[1] * b.e[1], a.e[2] * b.e[2], 0}};
}

ORR_INLINE double orr_sum(orr_vec3 a) {
    return a.e[0] + a.e[1] + a.e[2];
}

ORR_INLINE orr_vec3 orr_yzx(orr_vec3 a) {
    return (orr_vec3){{a.e[1], a.e[2], a.e[0], 0}};
}

ORR_INLINE orr_vec3 orr_zxy(orr_vec3 a) {
    return (orr_vec3){{a.e[2], a.e[0], a.e[1], 0}};
}

/* (a.v, b.v, c.v) */
ORR_INLINE orr_vec3 orr_dots(orr_vec3 a, orr_vec3 b, orr_vec3 c, orr_vec3 v) {
    return (orr_vec3){{orr_sum(orr_times(a, v)), orr_sum(orr_times(b, v)), orr_sum(orr_times(c, v)), 0}};
}

#endif

ORR_INLINE orr_vec3 orr_vec(double x, double y, double z) {
    return (orr_vec3){{x, y, z, 0}};
}

ORR_INLINE orr_vec3 orr_zero(void) {
    return orr_vec(0, 0, 0);
}

ORR_INLINE orr_vec3 orr_unit_axis(int axis) {
    return orr_vec(axis == 0, axis == 1, axis == 2);
}

ORR_INLINE orr_vec3 orr_vec_load(const double *from) {
    return orr_vec(from[0], from[1], from[2]);
}

/* a + s b */
ORR_INLINE orr_vec3 orr_add_scaled(orr_vec3 a, orr_vec3 b, double s) {
    return orr_add(a, orr_scale(b, s));
}

ORR_INLINE orr_vec3 orr_cross(orr_vec3 a, orr_vec3 b) {
    return orr_yzx(orr_sub(orr_times(a, orr_yzx(b)), orr_times(orr_yzx(a), b)));
}

ORR_INLINE orr_vec3 orr_negate(orr_vec3 a) {
    return orr_sub(orr_zero(), a);
}

ORR_INLINE double orr_dot(orr_vec3 a, orr_vec3 b) {
    return orr_sum(orr_times(a, b));
}

ORR_INLINE double orr_norm(orr_vec3 a) {
    return sqrt(orr_dot(a, a));
}

ORR_INLINE orr_vec3 orr_normalized(orr_vec3 a) {
    return orr_scale(a, 1 / orr_norm(a));
}

/* Some unit vector at right angles to the unit vector n; a coordinate axis if n is one. */
ORR_INLINE orr_vec3 orr_perpendicular(orr_vec3 n) {
    orr_vec3 axis = orr_unit_axis(fabs(n.e[0]) < 0.7 ? 0 : 1);
    return orr_normalized(orr_add_scaled(axis, n, -orr_dot(axis, n)));
}

#endif
