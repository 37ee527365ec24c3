// Many divisions that share one inversion (Montgomery's trick). Going up, each denominator joins a running product, and
// leaves a note of the product before it. Going down, the inverse of the whole sheds one denominator at a time.
#pragma once
#include "compact.cuh"
#include "fp2.cuh"

template <class F> struct Division;

template <> struct Division<Fp> {
  static INLINE Fp note(const Fp &product, const Fp &) { return product; }

  // Joins a denominator to the product, or sheds it from the inverse.
  static INLINE Fp times(const Fp &running, const Fp &, const Fp &denominator) {
    return Fp::looseProduct(running, denominator);
  }

  // What `quotient` needs, from the inverse that has not yet shed this denominator.
  static INLINE Fp reciprocal(const Fp &inverted, const Fp &note) { return Fp::looseProduct(inverted, note); }

  static INLINE Fp quotient(const Fp &numerator, const Fp &, const Fp &reciprocal) {
    return Fp::looseProduct(numerator, reciprocal);
  }
};

// 1 / d is d's conjugate over its norm. The norm lies in the base field, so the product stays there. It is also noted.
template <> struct Division<Fp2> {
  static INLINE Fp2 note(const Fp &product, const Fp2 &denominator) { return {product, denominator.norm()}; }
  static INLINE Fp times(const Fp &running, const Fp2 &note, const Fp2 &) { return productOf(running, note.c1); }
  static INLINE Fp reciprocal(const Fp &inverted, const Fp2 &note) { return productOf(inverted, note.c0); }

  static INLINE Fp2 quotient(const Fp2 &numerator, const Fp2 &denominator, const Fp &reciprocal) {
    return numerator * Fp2{productOf(denominator.c0, reciprocal), productOf(denominator.c1.opposite(), reciprocal)};
  }
};
