// The kernels of G2: y^2 = x^3 + 4 (1 + u).
#include "fp2.cuh"

using F = Fp2;
using Inlined = Fp2;
#define NAME(kernel) kernel##G2
constexpr int BLOCKS = 2;

INLINE F curveConstant() { return doubled(doubled(F{Fp::one(), Fp::one()})); }

#include "group.cuh"
