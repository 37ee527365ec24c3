// Batched affine additions: a round adds neighbours in a list of points, and halves it. A thread shares one inversion
// among all its pairs, so an addition in G1 costs 5 M + 1 S.
#pragma once
#include "curve.cuh"
#include "division.cuh"
#include "sorted.cuh"

// Sorted indexes into the bases. As in the other list, a point's handle and its stored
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
  INLINE F x(u32 index) const { return load(start(index), 32); }
  INLINE F storedY(u32 index) const { return load(start(index) + 32 * WORDS, 32); }
  INLINE F y(u32, const F &stored) const { return stored; }
  INLINE void setX(u32 index, const F &value) const { store(start(index), value); }
  INLINE void setY(u32 index, const F &value) const { store(start(index) + 32 * WORDS, value); }

  // The list that begins after so many points, at a whole tile.
  INLINE TiledPoints after(u32 points) const { return {start((points + 31) / 32 * 32)}; }

  // The intrinsic tells the compiler that this is global memory, which it cannot always see.
  static INLINE F load(const uint4 *from, u32 stride) {
    Coordinate coordinate;
#pragma unroll
    for (u32 i = 0; i < WORDS; i++) coordinate.words[i] = __ldca(from + stride * i);
    return coordinate.value;
  }

private:
  INLINE uint4 *start(u32 index) const { return tiles + u64(index / 32) * (64 * WORDS) + index % 32; }

  static INLINE void store(uint4 *to, const F &value) {
    Coordinate coordinate{value};
#pragma unroll
    for (u32 i = 0; i < WORDS; i++) to[32 * i] = coordinate.words[i];
  }
};

// Either list, so that all rounds share one loop. Two copies of it would overflow the instruction cache.
template <class F> struct RoundInput {
  const uint4 *words;
  const u32 *sorted; // Absent after the first round.

  INLINE u32 handle(u32 index) const { return sorted == nullptr ? index : __ldca(sorted + index); }
  INLINE F x(u32 handle) const { return handle == NONE ? F::zero() : load(handle, 0); }
  INLINE F storedY(u32 handle) const { return load(handle == NONE ? 0 : handle, 1); }
  INLINE F y(u32 handle, const F &stored) const { return handle & NEGATE ? stored.opposite() : stored; }

private:
  using Tiled = TiledPoints<F>;

  INLINE F load(u32 handle, u32 coordinate) const {
    u32 stride = sorted == nullptr ? 32 : 1, index = handle & ~NEGATE, lane = index & (stride - 1);
    return Tiled::load(words + u64(index - lane) * (2 * Tiled::WORDS) + lane + coordinate * Tiled::WORDS * stride,
                       stride);
  }
};

// One thread's pairs: first, first + stride, and so on up to `last`.
template <class F> struct PairBatch {
  RoundInput<F> in;
  TiledPoints<F> out;
  u32 first, last, stride;

  // Going up, each pair's note waits in the place of its sum.
  INLINE Fp multiplyDenominators() const {
    Fp product = Fp::one();
    Handles now = handles(first), next = handles(min(first + stride, last));
    F x1 = in.x(now.left), x2 = in.x(now.right);
    for (u32 pair = first; pair <= last; pair += stride) {
      F denominator = x2 - x1;
      bool trivial = x1.isZero() || x2.isZero();
      if (!trivial && denominator.isZero()) denominator = doubled(in.y(now.left, in.storedY(now.left)));
      now = next;
      x1 = in.x(now.left), x2 = in.x(now.right);
      next = handles(min(pair + 2 * stride, last));
      F note = Division<F>::note(product, denominator);
      out.setX(pair, note);
      if (!trivial) product = Division<F>::times(product, note, denominator);
    }
    return product;
  }

  // Going down, from the inverse of that product.
  INLINE void add(Fp inverted) const {
    Handles now = handles(last), next = handles(below(last));
    F note = out.x(last), x1, x2, y1, y2;
    auto load = [&] {
      x1 = in.x(now.left), x2 = in.x(now.right), y1 = in.storedY(now.left), y2 = in.storedY(now.right);
    };
    if constexpr (LOADS_EARLY) load();
    for (u32 pair = last + stride; pair != first;) {
      pair -= stride;
      if constexpr (!LOADS_EARLY) load();
      Fp reciprocal = Division<F>::reciprocal(inverted, note);
      F leftY = in.y(now.left, y1), rightY = in.y(now.right, y2), slope, run;
      bool trivial = x1.isZero() || x2.isZero();
      if (trivial) {
        out.setX(pair, x1.isZero() ? x2 : x1);
        out.setY(pair, x1.isZero() ? rightY : leftY);
      } else {
        F denominator = x2 - x1, numerator = rightY - leftY;
        bool opposite = false;
        if (denominator.isZero()) {
          // The tangent. Opposite points take the same path, so that both passes agree on the denominator.
          opposite = !numerator.isZero();
          F xx = x1.squared();
          numerator = doubled(xx) + xx;
          denominator = doubled(leftY);
        }
        inverted = Division<F>::times(inverted, note, denominator);
        slope = Division<F>::quotient(numerator, denominator, reciprocal);
        F x3 = slope.squared() - x1 - x2;
        out.setX(pair, x3);
        if (opposite) out.setX(pair, F::zero());
        run = x1 - x3;
      }
      now = next;
      next = handles(below(below(pair)));
      note = out.x(below(pair));
      if constexpr (LOADS_EARLY) load();
      if (!trivial) out.setY(pair, slope * run - leftY);
    }
  }

private:
  // Whether there are registers to load a pair before the last product of the one above it.
  static constexpr bool LOADS_EARLY = sizeof(F) == sizeof(Fp);

  struct Handles {
    u32 left, right;
  };

  INLINE u32 below(u32 pair) const { return pair == first ? pair : pair - stride; }
  INLINE Handles handles(u32 pair) const { return {in.handle(2 * pair), in.handle(2 * pair + 1)}; }
};

// Cuts a list into shares that blocks take in turn, counted in units of one group for each thread. If there are more
// shares than blocks, they grow at the start and shrink at the end. Equal ones would keep all blocks in step, so that
// all would wait for memory at once, and then all for the multiplier.
struct Shares {
  u32 groups, units, ramp, count;

  INLINE Shares(u32 groups, u32 mostUnits) : groups(groups), units((groups + blockDim.x - 1) / blockDim.x) {
    u32 whole = (units + mostUnits - 1) / mostUnits;
    ramp = whole > gridDim.x ? gridDim.x : 1;
    count = whole > gridDim.x ? whole + ramp - 1 : gridDim.x;
  }

  // The first group of a share.
  INLINE u32 start(u32 share) const {
    u32 half = count / 2, total = rising(half) + rising(count - half);
    u32 before = share <= half ? rising(share) : total - rising(count - share);
    return min(u32(u64(units) * before / total) * blockDim.x, groups);
  }

private:
  INLINE u32 rising(u32 shares) const {
    u32 onRamp = min(shares, ramp);
    return onRamp * (onRamp + 1) / 2 + (shares - onRamp) * ramp;
  }
};

// One block takes its groups through all rounds alone, since a round adds only neighbours. Between the rounds they lie
// in `own`, which has room for three quarters of their entries.
template <class F>
INLINE void addPairs(RoundInput<F> in, u32 groups, u32 rounds, TiledPoints<F> own, TiledPoints<F> sums) {
#pragma unroll 1
  for (u32 left = rounds; left-- > 0;) {
    TiledPoints<F> out = left == 0 ? sums : (rounds - left) % 2 ? own : own.after(groups << (rounds - 1));
    u32 pairs = groups << left, first = threadIdx.x;
    if (first < pairs) {
      PairBatch<F> batch{in, out, first, pairs - 1 - (pairs - 1 - first) % blockDim.x, blockDim.x};
      batch.add(inverse(batch.multiplyDenominators()));
    }
    __syncthreads();
    in = {out.tiles, nullptr};
  }
}
