/* A file named *_kernel.c is compiled twice, as plain C and for AVX2 with FMA. It exports one table
 * of functions, named through ORR_KERNEL. Its entry points take pointers, never vectors by value,
 * because the two builds pass those differently. */
#ifndef ORR_MATH_KERNEL_H
#define ORR_MATH_KERNEL_H

#include <stddef.h>

#ifdef ORR_AVX2_KERNEL
#define ORR_KERNEL(name) name##_avx2
#else
#define ORR_KERNEL(name) name##_portable
#endif

#ifdef ORR_HAS_AVX2_KERNELS
#define ORR_DECLARE_KERNEL(type, name) extern const type name##_portable, name##_avx2
#define ORR_CHOOSE_KERNEL(avx2, name) ((avx2) ? &name##_avx2 : &name##_portable)
#else
#define ORR_DECLARE_KERNEL(type, name) extern const type name##_portable
#define ORR_CHOOSE_KERNEL(avx2, name) ((void)(avx2), &name##_portable)
#endif

#define ORR_INLINE static inline __attribute__((always_inline))

/* For a loop that needs all the registers to itself. */
#define ORR_NOINLINE static __attribute__((noinline))

ORR_INLINE void orr_prefetch(const char *from, size_t bytes) {
#pragma GCC unroll 8
    for (size_t at = 0; at < bytes; at += 64) {
        __builtin_prefetch(from + at);
    }
}

/* Asks the cache for the members from `first` to `last` of the struct that lies `ahead` places on in an
 * array. Past its end that does nothing. */
#define ORR_PREFETCH(item, ahead, first, last)                                                               \
    orr_prefetch((const char *)&(item)->first + (ptrdiff_t)(ahead) * (ptrdiff_t)sizeof *(item),              \
                 offsetof(__typeof__(*(item)), last) + sizeof(item)->last -                                  \
                     offsetof(__typeof__(*(item)), first))

#endif
