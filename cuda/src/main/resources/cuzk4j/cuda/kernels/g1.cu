// The kernels of G1: y^2 = x^3 + 4.
#include "compact.cuh"

using F = Fp;
#define NAME(kernel) kernel##G1
#ifndef PB
#define PB 3
#endif
#ifndef FB
#define FB 3
#endif
constexpr int PAIR_BLOCKS = PB;
constexpr int FILL_BLOCKS = FB;
constexpr int SUM_BLOCKS = 3;

INLINE CompactFp curveConstant() { return doubled(doubled(CompactFp::one())); }

#include "group.cuh"
