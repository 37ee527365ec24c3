// The kernels of G1: y^2 = x^3 + 4.
#include "compact.cuh"

using F = CompactFp;
using Inlined = Fp;
#define NAME(kernel) kernel##G1
constexpr int BLOCKS = 3;

INLINE F curveConstant() { return doubled(doubled(F::one())); }

#include "group.cuh"
