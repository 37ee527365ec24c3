// The field of G2's coordinates: c0 + c1 u, with u^2 = -1. Products are calls, since inlining them would overflow the
// instruction cache.
#pragma once
#include "inverse.cuh"
#include "preshifted.cuh"

struct Fp2;
static OUTLINE Fp2 operator*(Fp2 a, Fp2 b);
static OUTLINE Fp2 squareOf(Fp2 a);

struct Fp2 {
  Fp c0, c1;

  static INLINE Fp2 zero() { return {}; }
  static INLINE Fp2 one() { return {Fp::one(), Fp::zero()}; }
  INLINE bool isZero() const { return c0.isZero() && c1.isZero(); }
  INLINE bool mayBeZero() const { return c0.mayBeZero(); }
  friend INLINE Fp2 operator+(const Fp2 &a, const Fp2 &b) { return {a.c0 + b.c0, a.c1 + b.c1}; }
  friend INLINE Fp2 operator-(const Fp2 &a, const Fp2 &b) { return {a.c0 - b.c0, a.c1 - b.c1}; }
  INLINE Fp2 squared() const { return squareOf(*this); }
  INLINE Fp2 opposite() const { return zero() - *this; }
  static INLINE Fp2 crossDifference(const Fp2 &a, const Fp2 &b, const Fp2 &c, const Fp2 &d) { return a * b - c * d; }

  // The product with the conjugate.
  INLINE Fp norm() const {
    Fp::Wide sum = wideSquare(c0.limbs);
    sum.add(wideSquare(c1.limbs));
    return Fp::reduce(sum);
  }
};

// Karatsuba, reducing only the two results. The limbs have three bits to spare for the unreduced sums.
static OUTLINE Fp2 operator*(Fp2 a, Fp2 b) {
  Fp::Wide real = wideProduct(a.c0.limbs, b.c0.limbs);
  Fp::Wide minusImaginary = wideProduct(a.c1.opposite().limbs, b.c1.limbs), difference = real;
  a.c0.limbs.add(a.c1.limbs);
  b.c0.limbs.add(b.c1.limbs);
  difference.add(minusImaginary);
  Fp c0 = Fp::reduce(difference);
  minusImaginary.subtract(real);
  Fp::Wide mixed = wideProduct(a.c0.limbs, b.c0.limbs);
  mixed.add(minusImaginary);
  return {c0, Fp::reduce(mixed)};
}

static OUTLINE Fp2 squareOf(Fp2 a) { return {(a.c0 + a.c1) * (a.c0 - a.c1), doubled(a.c0) * a.c1}; }

static OUTLINE Fp2 scaledBy(Fp2 value, Fp factor) {
  SharedFactor shared(factor);
  return {Fp::normalized(shared.times(value.c0).limbs), Fp::normalized(shared.times(value.c1).limbs)};
}

// The conjugate over the norm.
static OUTLINE Fp2 inverse(Fp2 value) {
  Fp2 conjugate{value.c0, negated(value.c1)};
  return conjugate * Fp2{inverse((value * conjugate).c0), Fp::zero()};
}
