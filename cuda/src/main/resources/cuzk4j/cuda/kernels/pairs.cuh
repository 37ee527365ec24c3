// Batched affine additions: a round adds neighbours in a list of points, and halves it. A thread shares one inversion
// among all its pairs (Montgomery's trick), so an addition costs 5 M + 1 S.
#pragma once
#include "curve.cuh"
#include "sorted.cuh"

// The list before the first round: sorted indexes into the bases.
template <class F> struct GatheredPoints {
  const Affine<F> *bases;
  const u32 *sorted;

  INLINE u32 handle(u32 index) const { return sorted[index]; }
  INLINE F x(u32 handle) const { return handle == NONE ? F::zero() : bases[handle & ~NEGATE].x; }

  INLINE F y(u32 handle) const {
    F y = handle == NONE ? F::zero() : bases[handle & ~NEGATE].y;
    return handle & NEGATE ? negated(y) : y;
  }
};

// The list that a round writes. The 16-byte words of 32 neighbours are interleaved, so a warp's accesses coalesce.
template <class F> struct TiledPoints {
  static constexpr u32 WORDS = sizeof(F) / sizeof(uint4);
  union Coordinate {
    F value;
    uint4 words[WORDS];
  };

  uint4 *tiles;

  INLINE u32 handle(u32 index) const { return index; }
  INLINE F x(u32 index) const { return load(start(index)); }
  INLINE F y(u32 index) const { return load(start(index) + 32 * WORDS); }
  INLINE void setX(u32 index, const F &value) const { store(start(index), value); }
  INLINE void setY(u32 index, const F &value) const { store(start(index) + 32 * WORDS, value); }

private:
  INLINE uint4 *start(u32 index) const { return tiles + u64(index / 32) * (64 * WORDS) + index % 32; }

  static INLINE F load(const uint4 *from) {
    Coordinate coordinate;
#pragma unroll
    for (u32 i = 0; i < WORDS; i++) coordinate.words[i] = from[32 * i];
    return coordinate.value;
  }

  static INLINE void store(uint4 *to, const F &value) {
    Coordinate coordinate{value};
#pragma unroll
    for (u32 i = 0; i < WORDS; i++) to[32 * i] = coordinate.words[i];
  }
};

template <class F, class Points> struct PairAdder {
  Points in;
  TiledPoints<F> out;

  // Adds pairs first, first + stride, ... below `end`.
  INLINE void addBatch(u32 first, u32 end, u32 stride) const {
    if (first >= end) return;
    // Going up, the product of the denominators before each pair waits in the place of that pair's sum.
    F product = F::one();
    u32 pair = first;
    for (Handles next = handles(pair); pair < end; pair += stride) {
      Handles now = next;
      if (pair + stride < end) next = handles(pair + stride);
      F x1 = in.x(now.left), x2 = in.x(now.right);
      out.setX(pair, product);
      F denominator = x2 - x1;
      if (x1.isZero() || x2.isZero()) continue;
      if (denominator.isZero()) denominator = doubled(in.y(now.left));
      product = product * denominator;
    }
    // Going down, the inverse of the product sheds one denominator at a time.
    product = inverse(product);
    for (Handles next = handles(pair - stride); pair != first;) {
      pair -= stride;
      Handles now = next;
      if (pair != first) next = handles(pair - stride);
      addPair(pair, now, product);
    }
  }

private:
  struct Handles {
    u32 left, right;
  };

  INLINE Handles handles(u32 pair) const { return {in.handle(2 * pair), in.handle(2 * pair + 1)}; }

  INLINE void addPair(u32 pair, Handles handles, F &inverted) const {
    F x1 = in.x(handles.left), x2 = in.x(handles.right), y1 = in.y(handles.left), y2 = in.y(handles.right);
    F before = out.x(pair);
    if (x1.isZero() || x2.isZero()) {
      out.setX(pair, x1.isZero() ? x2 : x1);
      out.setY(pair, x1.isZero() ? y2 : y1);
      return;
    }
    F denominator = x2 - x1, numerator = y2 - y1, xSum = x1 + x2;
    bool opposite = false;
    if (denominator.isZero()) {
      // The tangent. Opposite points take the same path, so that both passes agree on the denominator.
      opposite = !numerator.isZero();
      F xx = x1.squared();
      numerator = doubled(xx) + xx;
      denominator = doubled(y1);
    }
    F reciprocal = inverted * before;
    inverted = inverted * denominator;
    F slope = numerator * reciprocal;
    F x3 = slope.squared() - xSum;
    out.setX(pair, opposite ? F::zero() : x3);
    out.setY(pair, slope * (x1 - x3) - y1);
  }
};

// One round over `pairs` pairs, shared evenly among all threads. The way up is bound by memory and the way down by
// arithmetic, so the blocks of a multiprocessor cut their work at different places, and drift out of step.
template <class F, class Points> INLINE void addPairs(Points in, TiledPoints<F> out, u32 pairs, u32 phases) {
  u32 steps = (pairs + gridDim.x * blockDim.x - 1) / (gridDim.x * blockDim.x);
  u32 first = blockIdx.x * steps * blockDim.x, end = min(first + steps * blockDim.x, pairs);
  u32 phase = blockIdx.x * phases / gridDim.x;
  u32 cut = min(first + steps * phase / phases * blockDim.x, end);
#pragma unroll 1
  for (int batch = 0; batch < 2; batch++) {
    PairAdder<F, Points>{in, out}.addBatch((batch == 0 ? first : cut) + threadIdx.x, batch == 0 ? cut : end, blockDim.x);
  }
}
