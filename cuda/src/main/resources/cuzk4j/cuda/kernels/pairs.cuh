// Batched affine additions: a round adds neighbours in a list of points, and halves it. A thread shares one inversion
// among all its pairs (Montgomery's trick), so an addition costs 5 M + 1 S.
#pragma once
#include "curve.cuh"
#include "sorted.cuh"

// The list before the first round: sorted indexes into the bases. As in the other list, a point's handle and its stored
// y can be loaded well before they are looked at, which hides the wait for memory.
template <class F> struct GatheredPoints {
  const Affine<F> *bases;
  const u32 *sorted;

  INLINE u32 handle(u32 index) const { return sorted[index]; }
  INLINE F x(u32 handle) const { return handle == NONE ? F::zero() : bases[handle & ~NEGATE].x; }
  INLINE F storedY(u32 handle) const { return bases[handle == NONE ? 0 : handle & ~NEGATE].y; }
  INLINE F y(u32 handle, const F &stored) const { return handle & NEGATE ? negated(stored) : stored; }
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
  INLINE F storedY(u32 index) const { return load(start(index) + 32 * WORDS); }
  INLINE F y(u32, const F &stored) const { return stored; }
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

// One thread's pairs: first, first + stride, and so on up to `last`.
template <class F, class Points> struct PairBatch {
  Points in;
  TiledPoints<F> out;
  u32 first, last, stride;

  // Going up, the product of the denominators before each pair waits in the place of that pair's sum.
  INLINE F multiplyDenominators() const {
    F product = F::one();
    Handles now = handles(first), next = handles(min(first + stride, last));
    F x1 = in.x(now.left), x2 = in.x(now.right);
    for (u32 pair = first; pair <= last; pair += stride) {
      F denominator = x2 - x1;
      bool trivial = x1.isZero() || x2.isZero();
      if (!trivial && denominator.isZero()) denominator = doubled(in.y(now.left, in.storedY(now.left)));
      now = next;
      x1 = in.x(now.left), x2 = in.x(now.right);
      next = handles(min(pair + 2 * stride, last));
      out.setX(pair, product);
      if (!trivial) product = product * denominator;
    }
    return product;
  }

  // Going down, the inverse of the whole product sheds one denominator at a time.
  INLINE void add(F inverted) const {
    Handles next = handles(last);
    F before = out.x(last);
    for (u32 pair = last + stride; pair != first;) {
      pair -= stride;
      u32 following = pair == first ? pair : pair - stride;
      Handles now = next;
      next = handles(following);
      F x1 = in.x(now.left), x2 = in.x(now.right), y1 = in.storedY(now.left), y2 = in.storedY(now.right);
      F reciprocal = inverted * before;
      y1 = in.y(now.left, y1), y2 = in.y(now.right, y2);
      if (x1.isZero() || x2.isZero()) {
        before = out.x(following);
        out.setX(pair, x1.isZero() ? x2 : x1);
        out.setY(pair, x1.isZero() ? y2 : y1);
        continue;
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
      inverted = inverted * denominator;
      F slope = numerator * reciprocal;
      F x3 = slope.squared() - xSum;
      out.setX(pair, opposite ? F::zero() : x3);
      before = out.x(following);
      out.setY(pair, slope * (x1 - x3) - y1);
    }
  }

private:
  struct Handles {
    u32 left, right;
  };

  INLINE Handles handles(u32 pair) const { return {in.handle(2 * pair), in.handle(2 * pair + 1)}; }
};

// One round over `pairs` pairs, shared evenly among all blocks.
template <class F, class Points> INLINE void addPairs(Points in, TiledPoints<F> out, u32 pairs) {
  u32 share = (pairs + gridDim.x * blockDim.x - 1) / (gridDim.x * blockDim.x) * blockDim.x;
  u32 first = blockIdx.x * share + threadIdx.x, end = min((blockIdx.x + 1) * share, pairs);
  if (first >= end) return;
  PairBatch<F, Points> batch{in, out, first, end - 1 - (end - 1 - first) % blockDim.x, blockDim.x};
  batch.add(inverse(batch.multiplyDenominators()));
}
