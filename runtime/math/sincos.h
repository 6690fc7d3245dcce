/* Sines and cosines of a whole list. */
#ifndef ORR_MATH_SINCOS_H
#define ORR_MATH_SINCOS_H

#include "math/vec3.h"

#ifdef ORR_AVX2_KERNEL

/* Within two ulps of 1 for any angle below 1e15. The series are the minimax ones for |r| <= pi/4. */
ORR_INLINE void orr_sincos4(__m256d x, double *sines, double *cosines) {
    /* x = k pi/2 + r. Adding 1.5 * 2^52 rounds k, and leaves its low bits at the end of the mantissa. */
    __m256d shifted = x * 0.6366197723675814 + 0x1.8p52;
    __m256d k = shifted - 0x1.8p52;
    __m256d r = _mm256_fnmadd_pd(k, _mm256_set1_pd(1.5707963267948966), x) - k * 6.123233995736766e-17;
    __m256d z = r * r, zz = z * z;
    __m256d odd = (-1.66666666666666324348e-01 + z * 8.33333333332248946124e-03) +
                  zz * ((-1.98412698298579493134e-04 + z * 2.75573137070700676789e-06) +
                        zz * (-2.50507602534068634195e-08 + z * 1.58969099521155010221e-10));
    __m256d even = (4.16666666666666019037e-02 + z * -1.38888888888741095749e-03) +
                   zz * ((2.48015872894767294178e-05 + z * -2.75573143513906633035e-07) +
                         zz * (2.08757232129817482790e-09 + z * -1.13596475577881948265e-11));
    __m256d s = r + r * z * odd, c = 1 + (zz * even - 0.5 * z);

    /* An odd k swaps the two; the second bits of k and of k + 1 are their signs. */
    __m256i quadrant = _mm256_castpd_si256(shifted);
    __m256d swap = _mm256_castsi256_pd(_mm256_slli_epi64(quadrant, 63)), sign = _mm256_set1_pd(-0.0);
    __m256d flip = _mm256_and_pd(_mm256_castsi256_pd(_mm256_slli_epi64(quadrant, 62)), sign);
    _mm256_store_pd(sines, _mm256_xor_pd(_mm256_blendv_pd(s, c, swap), flip));
    _mm256_store_pd(cosines, _mm256_xor_pd(_mm256_blendv_pd(c, s, swap), _mm256_xor_pd(flip, swap)));
}

/* The outputs are aligned, with room for a multiple of four. */
ORR_INLINE void orr_sincos(const double *x, int count, double *sines, double *cosines) {
    int i = 0;
    for (; i + 4 <= count; i += 4) {
        orr_sincos4(_mm256_loadu_pd(x + i), sines + i, cosines + i);
    }
    if (i < count) {
        int last = count - 1;
        orr_sincos4((__m256d){x[i], x[i < last ? i + 1 : last], x[last], 0}, sines + i, cosines + i);
    }
}

#else

ORR_INLINE void orr_sincos(const double *x, int count, double *sines, double *cosines) {
    for (int i = 0; i < count; i++) {
        double angle = x[i];
        sines[i] = sin(angle);
        cosines[i] = cos(angle);
    }
}

#endif

#endif
