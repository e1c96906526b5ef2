/* Compile a function once for each SIMD level; the loader picks the best one that the processor has. */
#include <stdlib.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
#define XMODES_SIMD __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten))
#elif defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 6
#define XMODES_SIMD __attribute__((target_clones("avx512f", "avx2", "default"), flatten))
#else
#define XMODES_SIMD
#endif
