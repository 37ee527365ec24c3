// The base field again, with a call for each product. A product is some 400 instructions, and a loop of more than about
// eight inlined ones overflows the instruction cache, which costs more than the calls do.
#pragma once
#include "inverse.cuh"

static OUTLINE Fp productOf(Fp a, Fp b) { return a * b; }

static OUTLINE Fp squareOf(Fp a) { return a.squared(); }
static OUTLINE Fp crossDifferenceOf(Fp a, Fp b, Fp c, Fp d) { return Fp::crossDifference(a, b, c, d); }

struct CompactFp {
  Fp value;

  static INLINE CompactFp zero() { return {}; }
  static INLINE CompactFp one() { return {Fp::one()}; }
  INLINE bool isZero() const { return value.isZero(); }
  friend INLINE CompactFp operator+(const CompactFp &a, const CompactFp &b) { return {a.value + b.value}; }
  friend INLINE CompactFp operator-(const CompactFp &a, const CompactFp &b) { return {a.value - b.value}; }
  friend INLINE CompactFp operator*(const CompactFp &a, const CompactFp &b) { return {productOf(a.value, b.value)}; }
  friend INLINE CompactFp inverse(const CompactFp &a) { return {inverse(a.value)}; }
  INLINE CompactFp squared() const { return {squareOf(value)}; }

  static INLINE CompactFp crossDifference(const CompactFp &a, const CompactFp &b, const CompactFp &c,
                                          const CompactFp &d) {
    return {crossDifferenceOf(a.value, b.value, c.value, d.value)};
  }
};
