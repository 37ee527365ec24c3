// Inversion in the base field by division steps (Bernstein and Yang, "Fast constant-time gcd computation and modular
// inversion"), at about a tenth of the cost of an exponentiation. Nothing here is secret, so it stops when it is done.
#pragma once
#include "field.cuh"

namespace divsteps {

constexpr int BITS = 30;
constexpr int DIGITS = 13;
constexpr i32 MASK = (1 << BITS) - 1;

// Base 2^30; only the top digit has a sign.
struct Signed {
  i32 digit[DIGITS];

  static INLINE Signed of(const Limbs<12> &limbs) {
    Signed value;
#pragma unroll
    for (int i = 0; i < DIGITS; i++) value.digit[i] = limbs.bits(BITS * i, BITS);
    return value;
  }

  INLINE bool isNegative() const { return digit[DIGITS - 1] < 0; }

  INLINE bool isZero() const {
    i32 any = 0;
#pragma unroll
    for (int i = 0; i < DIGITS; i++) any |= digit[i];
    return any == 0;
  }

  // Adds or subtracts `other`, by a sign of 1 or -1.
  INLINE void add(const Signed &other, i32 sign) {
    i32 carry = 0;
#pragma unroll
    for (int i = 0; i < DIGITS; i++) {
      carry += digit[i] + sign * other.digit[i];
      digit[i] = i == DIGITS - 1 ? carry : carry & MASK;
      carry >>= BITS;
    }
  }

  INLINE Limbs<12> toLimbs() const {
    Limbs<12> limbs;
#pragma unroll
    for (int i = 0; i < 12; i++) limbs[i] = u32(digit[i]) >> 2 * i | u32(digit[i + 1]) << (BITS - 2 * i);
    return limbs;
  }
};

// Thirty steps at once: 2^30 (f', g') = (u f + v g, q f + r g).
struct Transition {
  i32 u = 1, v = 0, q = 0, r = 1;

  // The steps depend on the low digits alone. `delta` is twice the paper's, and starts from one half.
  INLINE Transition(i32 &delta, i32 f, i32 g) {
#pragma unroll 6
    for (int step = 0; step < BITS; step++) {
      bool odd = g & 1, swap = odd && delta > 0;
      i32 sign = swap ? -1 : odd;
      i32 nextG = g + sign * f, nextQ = q + sign * u, nextR = r + sign * v;
      f = swap ? g : f;
      u = 2 * (swap ? q : u);
      v = 2 * (swap ? r : v);
      delta = (swap ? -delta : delta) + 2;
      g = nextG >> 1, q = nextQ, r = nextR;
    }
  }

  // With MODULAR, first adds the multiples of the modulus that make both divisions exact.
  template <bool MODULAR> INLINE void apply(Signed &x, Signed &y) const {
    Signed modulus = Signed::of(BaseModulus::modulus());
    i64 sumX = 0, sumY = 0;
    i32 factorX = 0, factorY = 0;
#pragma unroll
    for (int i = 0; i < DIGITS; i++) {
      sumX += i64(u) * x.digit[i] + i64(v) * y.digit[i];
      sumY += i64(q) * x.digit[i] + i64(r) * y.digit[i];
      if constexpr (MODULAR) {
        if (i == 0) {
          factorX = i32(u32(sumX) * BaseModulus::NEGATIVE_INVERSE << 2) >> 2;
          factorY = i32(u32(sumY) * BaseModulus::NEGATIVE_INVERSE << 2) >> 2;
        }
        sumX += i64(factorX) * modulus.digit[i];
        sumY += i64(factorY) * modulus.digit[i];
      }
      if (i > 0) x.digit[i - 1] = i32(sumX) & MASK, y.digit[i - 1] = i32(sumY) & MASK;
      sumX >>= BITS, sumY >>= BITS;
    }
    x.digit[DIGITS - 1] = i32(sumX), y.digit[DIGITS - 1] = i32(sumY);
  }
};

} // namespace divsteps

// Zero gives zero. It also takes a loose product.
static OUTLINE Fp inverse(Fp value) {
  using divsteps::Signed;
  const Signed modulus = Signed::of(BaseModulus::modulus());
  // Throughout, d value = f R^2 and e value = g R^2, so d is the inverse in Montgomery form once f is 1 or -1. A round
  // adds at most half the modulus to the size of d and e, which the top digit has room for.
  Signed f = modulus, g = Signed::of(Fp::reducedOnce(value.limbs).limbs), d = {},
         e = Signed::of(BaseModulus::radixSquared());
  for (i32 delta = 1; !g.isZero();) {
    divsteps::Transition transition(delta, f.digit[0], g.digit[0]);
    transition.apply<false>(f, g);
    transition.apply<true>(d, e);
  }
  while (!d.isNegative()) d.add(modulus, -1);
  while (d.isNegative()) d.add(modulus, 1);
  Fp result{d.toLimbs()};
  return f.isNegative() ? negated(result) : result;
}
