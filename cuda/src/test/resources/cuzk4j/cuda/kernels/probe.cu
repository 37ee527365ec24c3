// Exposes the fields' operations to FieldTest. For each pair (a, b): a + b, a - b, a b, a^2, a b - b^2, and then 1 / a
// in the coordinate fields or a's integer in the scalar field, and last a b again, in the base field by a shared
// factor.
#include "fp2.cuh"

INLINE Fr special(const Fr &a) { return {a.toInteger()}; }
template <class F> INLINE F special(const F &a) { return inverse(a); }

INLINE Fr crossed(const Fr &a, const Fr &b) { return a * b - b * b; }
template <class F> INLINE F crossed(const F &a, const F &b) { return F::crossDifference(a, b, b, b); }

// Both factors are as loose as the affine rounds' can be.
INLINE Fp again(Fp a, Fp b) {
  for (int i = 0; i < 3; i++) a.limbs.add(BaseModulus::modulus()), b.limbs.add(BaseModulus::modulus());
  return Fp::normalized(SharedFactor(a).times(b).limbs);
}
template <class F> INLINE F again(const F &a, const F &b) { return b * a; }

template <class F> INLINE void probe(const F *pairs, u32 count, F *out) {
  u32 i = threadIndex();
  if (i >= count) return;
  F a = pairs[2 * i], b = pairs[2 * i + 1];
  out += 7 * i;
  out[0] = a + b;
  out[1] = a - b;
  out[2] = a * b;
  out[3] = a.squared();
  out[4] = crossed(a, b);
  out[5] = special(a);
  out[6] = again(a, b);
}

KERNEL(128, 1) probeFr(const Fr *pairs, u32 count, Fr *out) { probe(pairs, count, out); }
KERNEL(128, 1) probeFp(const Fp *pairs, u32 count, Fp *out) { probe(pairs, count, out); }
KERNEL(128, 1) probeFp2(const Fp2 *pairs, u32 count, Fp2 *out) { probe(pairs, count, out); }
