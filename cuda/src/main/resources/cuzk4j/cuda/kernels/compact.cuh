// The base field again, with a call for each product. Code that is not the bottleneck uses it: inlining some 500
// instructions for every product would make it slow to compile.
#pragma once
#include "inverse.cuh"

static OUTLINE Fp productOf(Fp a, Fp b) { return a * b; }

struct CompactFp {
  Fp value;

  static INLINE CompactFp zero() { return {}; }
  static INLINE CompactFp one() { return {Fp::one()}; }
  INLINE bool isZero() const { return value.isZero(); }
  friend INLINE CompactFp operator+(const CompactFp &a, const CompactFp &b) { return {a.value + b.value}; }
  friend INLINE CompactFp operator-(const CompactFp &a, const CompactFp &b) { return {a.value - b.value}; }
  friend INLINE CompactFp operator*(const CompactFp &a, const CompactFp &b) { return {productOf(a.value, b.value)}; }
  friend INLINE CompactFp inverse(const CompactFp &a) { return {inverse(a.value)}; }
  INLINE CompactFp squared() const { return *this * *this; }

  static INLINE CompactFp crossDifference(const CompactFp &a, const CompactFp &b, const CompactFp &c, const CompactFp &d) {
    return a * b - c * d;
  }
};

// The compact twin of a field, which has the same layout. Fields other than Fp are compact already.
template <class F> struct CompactTwin {
  using Type = F;
};

template <> struct CompactTwin<Fp> {
  using Type = CompactFp;
};

template <class F> using Compact = typename CompactTwin<F>::Type;
