// The kernels of G2: y^2 = x^3 + 4 (1 + u).
#include "fp2.cuh"

using F = Fp2;
#define NAME(kernel) kernel##G2
#ifndef PB2
#define PB2 2
#endif
constexpr int PAIR_BLOCKS = PB2;
constexpr int FILL_BLOCKS = 2;
constexpr int SUM_BLOCKS = 2;

INLINE F curveConstant() { return doubled(doubled(F{Fp::one(), Fp::one()})); }

#include "group.cuh"
