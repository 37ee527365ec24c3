// Many divisions that share one inversion (Montgomery's trick). Going up, each denominator joins a running product, and
// leaves a note of its numerator times the product before it. Going down, the inverse of the whole sheds one
// denominator at a time. Both ways, the running value is a factor of two products.
#pragma once
#include "compact.cuh"
#include "curve.cuh"
#include "fp2.cuh"

// `join` makes a note, of a point's size. Its x is zero only for a numerator of zero, and its y counts only if
// LONG_NOTE. `shed` gives the quotient, a chord's slope. `less` subtracts from one of its products, and reduces.
template <class F> struct Division;

// The running values and the notes stay below 3.4 moduli, the slope below 4.2 and its square below 4.8.
template <> struct Division<Fp> {
  static constexpr bool LONG_NOTE = false;

  using Slope = SharedFactor;

  template <class... Terms> static INLINE Fp less(Fp product, const Terms &...terms) {
    (product.limbs.subtract(terms.limbs), ...);
    return Fp::normalized(product.limbs);
  }

  static INLINE Affine<Fp> join(Fp &product, const Fp &numerator, const Fp &denominator) {
    SharedFactor before(product);
    product = before.times(denominator);
    return {before.times(numerator)};
  }

  static INLINE Slope shed(Fp &inverted, const Affine<Fp> &note, const Fp &denominator) {
    return Slope(join(inverted, note.x, denominator).x);
  }
};

// 1 / d is d's conjugate over its norm. The norm lies in the base field, so the product stays there. The note holds the
// numerator times the conjugate, the product before, and the norm.
template <> struct Division<Fp2> {
  static constexpr bool LONG_NOTE = true;

  struct Slope {
    Fp2 slope;

    INLINE Fp2 square() const { return slope.squared(); }
    INLINE Fp2 times(const Fp2 &factor) const { return slope * factor; }
  };

  template <class... Terms> static INLINE Fp2 less(const Fp2 &product, const Terms &...terms) {
    return (product - ... - terms);
  }

  static INLINE Affine<Fp2> join(Fp &product, const Fp2 &numerator, const Fp2 &denominator) {
    Fp2 productAndNorm{product, denominator.norm()};
    product = productOf(product, productAndNorm.c1);
    return {numerator * Fp2{denominator.c0, negated(denominator.c1)}, productAndNorm};
  }

  static INLINE Slope shed(Fp &inverted, const Affine<Fp2> &note, const Fp2 &) {
    Fp2 scaled = scaledBy(note.y, inverted);
    inverted = scaled.c1;
    return {scaledBy(note.x, scaled.c0)};
  }
};

// The inverse of each thread's value, which must not be zero. A warp takes as long for one inversion as for 32, so one
// warp inverts for the whole block, by the same trick. The result is this thread's to change.
template <u32 THREADS> INLINE Fp &blockInverse(const Fp &own) {
  constexpr u32 WARPS = THREADS / 32;
  __shared__ Fp values[WARPS][32], products[WARPS][32];
  u32 warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  values[warp][lane] = Fp::normalized(own.limbs);
  __syncthreads();
  if (warp == blockIdx.x % WARPS) {
    Fp running = values[0][lane];
#pragma unroll 1
    for (u32 i = 1; i < WARPS; i++) running = productOf(products[i][lane] = running, values[i][lane]);
    running = inverse(running);
#pragma unroll 1
    for (u32 i = WARPS - 1; i > 0; i--) {
      products[i][lane] = productOf(running, products[i][lane]);
      running = productOf(running, values[i][lane]);
    }
    products[0][lane] = running;
  }
  __syncthreads();
  return products[warp][lane];
}
