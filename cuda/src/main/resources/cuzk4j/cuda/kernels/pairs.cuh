// Batched affine additions: a round adds neighbours in a list of points, and halves it. A block shares one inversion
// among all its pairs, so an addition in G1 takes six products, with three shared factors.
#pragma once
#include "division.cuh"
#include "lists.cuh"

// Two neighbours of a round's input, by their handles, and the place of their sum.
struct Pair {
  u32 place, left, right;
};

// One round of one block. A thread takes every THREADS-th pair of a list of places. Each loop asks for a place, its
// handles and its points in three turns running, which hides the waits for memory. All rounds share these loops, since
// a copy for the first would overflow the instruction cache. It lives in shared memory, since the loops have no
// registers to spare.
template <class F, u32 THREADS> struct Round {
  Addends<F> in;
  uint4 *sums;
  const u32 *places;
  u32 pairs;
  Prefetch<F, THREADS, 4 * sizeof(Fp) / sizeof(F)> ahead;

  INLINE PointList<F> out() const { return {sums, WARP_TILE}; }

  INLINE void copySingle(u32 place) const {
    u32 handle = in.handle(2 * place);
    F x = in.x(handle).load(), y = in.x(handle).y().load();
    out().x(place).store(x), out().x(place).y().store(handle & NEGATE ? negated(y) : y);
  }

  // Going up, each pair's note waits in the place of its sum. A sum that needs no division is written at once.
  INLINE Fp multiplyDenominators() {
    Fp product = Fp::one();
    Pairs own = begin<true>(threadIdx.x);
    const Pair &now = own.now;
    for (u32 i = threadIdx.x; i < pairs; i += THREADS) {
      awaitCopies();
      F x1 = ahead.take(0, in.x(now.left)), x2 = ahead.take(1, in.x(now.right));
      F y1 = signedY(now.left, ahead.take(2, in.x(now.left).y()));
      F y2 = signedY(now.right, ahead.take(3, in.x(now.right).y()));
      F denominator = x2 - x1, numerator = y2 - y1;
      Stored<F> sum = out().x(now.place);
      advance<true>(own, i);
      if (mayBeSpecial(x1, x2, denominator)) {
        if (x1.isZero() || x2.isZero()) {
          sum.store(x1.isZero() ? x2 : x1), sum.y().store(x1.isZero() ? y2 : y1);
          continue;
        }
        if (denominator.isZero() && !numerator.isZero()) {
          sum.store(F::zero());
          continue;
        }
        if (denominator.isZero()) {
          // The tangent.
          F xx = squareOf(x1);
          denominator = doubled(y1), numerator = doubled(xx) + xx;
        }
      }
      Affine<F> note = Division<F>::join(product, numerator, denominator);
      sum.store(note.x);
      if constexpr (Division<F>::LONG_NOTE) sum.y().store(note.y);
    }
    awaitCopies();
    return product;
  }

  // Going down, from the inverse of that product.
  INLINE void add(Fp &inverted) {
    u32 last = pairs - 1 - (pairs - 1 - threadIdx.x) % THREADS;
    Pairs own = begin<false>(last);
    const Pair &now = own.now;
    for (u32 i = last; i32(i) >= 0; i -= THREADS) {
      F x1, x2;
      auto takeXs = [&] {
        awaitCopies();
        x1 = ahead.take(0, in.x(now.left)), x2 = ahead.take(1, in.x(now.right));
      };
      auto takeY = [&] { return signedY(now.left, ahead.take(3, in.x(now.left).y())); };
      takeXs();
      Affine<F> note{ahead.take(2, out().x(now.place))};
      if constexpr (Division<F>::LONG_NOTE) note.y = out().x(now.place).y().load();
      F denominator = x2 - x1;
      if (mayBeSpecial(x1, x2, denominator)) {
        if (x1.isZero() || x2.isZero() || (denominator.isZero() && note.x.isZero())) {
          advance<false>(own, i);
          continue;
        }
        if (denominator.isZero()) denominator = doubled(takeY());
      }
      typename Division<F>::Slope slope = Division<F>::shed(inverted, note, denominator);
      F square = slope.square();
      // Taking them again has kept their registers free.
      takeXs();
      F x3 = Division<F>::less(square, x1, x2), run = x1 - x3, y1 = takeY();
      Stored<F> sum = out().x(now.place);
      sum.store(x3);
      advance<false>(own, i);
      sum.y().store(Division<F>::less(slope.times(run), y1));
    }
    awaitCopies();
  }

private:
  // A thread's pair, the one after it, and the place of a third.
  struct Pairs {
    Pair now, next;
    u32 later;
  };

  template <bool UP> INLINE Pairs begin(u32 number) {
    constexpr u32 STEP = UP ? THREADS : -THREADS;
    u32 first = place(number);
    Pairs own{{}, {first, in.handle(2 * first), in.handle(2 * first + 1)}, place(number + STEP)};
    advance<UP>(own, number - STEP);
    return own;
  }

  // Leaves pair `number`, and asks for what the next ones need. With a branch for each kind of list, the tile is a
  // constant.
  template <bool UP> INLINE void advance(Pairs &own, u32 number) {
    constexpr u32 STEP = UP ? THREADS : -THREADS;
    own.now = own.next;
    Pair now = own.now;
    u32 later = own.later;
    Stored<F> note = out().x(now.place);
    auto request = [&](Stored<F> left, Stored<F> right) {
      UP ? ahead.request(left, right, left.y(), right.y()) : ahead.request(left, right, note, left.y());
    };
    if (in.sorted != nullptr) {
      Addends<F> bases{{in.list.words, 1}, in.sorted};
      request(bases.x(now.left), bases.x(now.right));
      own.next = {later, __ldca(bases.sorted + 2 * later), __ldca(bases.sorted + 2 * later + 1)};
    } else {
      Stored<F> left = PointList<F>{in.list.words, WARP_TILE}.x(now.left);
      request(left, {left.first + 1, WARP_TILE});
      own.next = {later, 2 * later, 2 * later + 1};
    }
    own.later = place(number + 3 * STEP);
  }

  static INLINE bool mayBeSpecial(const F &x1, const F &x2, const F &denominator) {
    return x1.mayBeZero() | x2.mayBeZero() | denominator.mayBeZero();
  }

  static INLINE F signedY(u32 handle, const F &stored) { return handle & NEGATE ? stored.opposite() : stored; }

  // A number past either end gives the last place, whose points are then fetched in vain.
  INLINE u32 place(u32 number) const { return __ldca(places + min(number, pairs - 1)); }
};

// The places of one round that have work: those with two points from the start of `places`, and those with one from its
// end. The padding of runs so costs no additions.
struct RoundWork {
  u32 pairs, singles;

  // Input point i of the round covers the `width` entries from `width` i on, and padding comes last in a run.
  INLINE RoundWork(const u32 *sorted, u32 width, u32 count, u32 *places) {
    constexpr u32 AT_ONCE = 8;
    __shared__ u32 taken[2];
    if (threadIdx.x < 2) taken[threadIdx.x] = 0;
    __syncthreads();
    u32 lane = threadIdx.x % 32;
    for (u32 first = (threadIdx.x - lane) * AT_ONCE; first < count; first += blockDim.x * AT_ONCE) {
      u32 left[AT_ONCE], right[AT_ONCE], paired[AT_ONCE], total = 0;
#pragma unroll
      for (u32 i = 0; i < AT_ONCE; i++) {
        u32 place = first + 32 * i + lane;
        left[i] = place < count ? __ldca(sorted + 2 * place * width) : NONE;
        right[i] = place < count ? __ldca(sorted + (2 * place + 1) * width) : NONE;
      }
#pragma unroll
      for (u32 i = 0; i < AT_ONCE; i++) total += __popc(paired[i] = __ballot_sync(~0u, right[i] != NONE));
      u32 start = __shfl_sync(~0u, lane == 0 ? atomicAdd(taken, total) : 0, 0);
#pragma unroll
      for (u32 i = 0; i < AT_ONCE; start += __popc(paired[i]), i++) {
        if (right[i] != NONE) {
          places[start + __popc(paired[i] & ((1u << lane) - 1))] = first + 32 * i + lane;
        } else if (left[i] != NONE) {
          places[count - 1 - atomicAdd(taken + 1, 1)] = first + 32 * i + lane;
        }
      }
    }
    __syncthreads();
    pairs = taken[0], singles = taken[1];
  }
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
// in `own`, which has room for three quarters of their entries. `places` has room for half.
template <u32 THREADS, class F>
INLINE void addPairs(Addends<F> in, u32 groups, u32 rounds, u32 *places, PointList<F> own, PointList<F> sums) {
  __shared__ Round<F, THREADS> round;
  const u32 *sorted = in.sorted;
#pragma unroll 1
  for (u32 number = 0; number < rounds; number++) {
    u32 count = groups << (rounds - 1 - number);
    RoundWork work(sorted, 1u << number, count, places);
    if (threadIdx.x == 0) {
      round.in = number == 0 ? in : Addends<F>{round.out(), nullptr};
      round.sums = number == rounds - 1 ? sums.words : own.after(number % 2 * groups << (rounds - 1)).words;
      round.places = places, round.pairs = work.pairs;
    }
    __syncthreads();
    for (u32 i = threadIdx.x; i < work.singles; i += THREADS) round.copySingle(places[count - 1 - i]);
    Fp &inverted = blockInverse<THREADS>(threadIdx.x < round.pairs ? round.multiplyDenominators() : Fp::one());
    if (threadIdx.x < round.pairs) round.add(inverted);
    __syncthreads();
  }
}
