// Double-width products. The wide multiply-add is the scarcest instruction in the prover, so these trade it for
// additions, which run on another pipe.
#pragma once
#include "limbs.cuh"

// A sum of 64-bit products. The hardware adds a product only to an aligned register pair, so products at even and at
// odd limb positions are summed apart, and merged once at the end.
template <int N> struct Columns {
  Limbs<N + 1> byParity[2] = {};

  // Adds a[i] * b at POSITION + i, for every second i from FIRST. With SPILL, the last carry goes to the limb above,
  // which must hold nothing but such carries; without it, the top pair must be too small to overflow.
  template <int POSITION, int FIRST, bool SPILL, int M> INLINE void addAlternate(Chain chain, const Limbs<M> &a, u32 b) {
    Limbs<N + 1> &sum = byParity[(POSITION + FIRST) & 1];
    constexpr int PAIR = POSITION + FIRST;
    if constexpr (FIRST < M) {
      chain.multiplyAdd(sum[PAIR], sum[PAIR + 1], a[FIRST], b);
      addAlternate<POSITION, FIRST + 2, SPILL && FIRST + 2 < M>(chain, a, b);
      if constexpr (SPILL && FIRST + 2 >= M) sum[PAIR + 2] = chain.add(sum[PAIR + 2], 0);
    }
  }

  // Adds a[FIRST..] * b at POSITION, for even M. When every row starts one limb above the last, the products of odd
  // limbs end in a fresh pair and cannot overflow; STACKED rows give no such promise.
  template <int POSITION, int FIRST = 0, bool STACKED = false, int M> INLINE void addRow(const Limbs<M> &a, u32 b) {
    addAlternate<POSITION, (FIRST + 1) & ~1, STACKED || (POSITION > 0)>({}, a, b);
    addAlternate<POSITION, FIRST | 1, STACKED>({}, a, b);
  }

  template <int ROW = 0, int M> INLINE void addProduct(const Limbs<M> &a, const Limbs<M> &b) {
    addRow<ROW>(a, b[ROW]);
    if constexpr (ROW + 1 < M) addProduct<ROW + 1>(a, b);
  }

  // Each product of two different limbs, once.
  template <int ROW = 0, int M> INLINE void addCrossProducts(const Limbs<M> &a) {
    addRow<ROW, ROW + 1>(a, a[ROW]);
    if constexpr (ROW + 2 < M) addCrossProducts<ROW + 1>(a);
  }

  INLINE Limbs<N> merged() const {
    Limbs<N> sum = byParity[0].template slice<0, N>();
    sum.template add<1>(byParity[1].template slice<1, N - 1>());
    return sum;
  }
};

template <int N> INLINE Limbs<2 * N> schoolbookProduct(const Limbs<N> &a, const Limbs<N> &b) {
  Columns<2 * N> columns;
  columns.addProduct(a, b);
  return columns.merged();
}

// Three half-size products instead of four: a0 b1 + a1 b0 = (a0 + a1)(b0 + b1) - a0 b0 - a1 b1.
template <int N> INLINE Limbs<2 * N> karatsubaProduct(const Limbs<N> &a, const Limbs<N> &b) {
  constexpr int H = N / 2;
  Limbs<H> aSum = a.template slice<0, H>(), bSum = b.template slice<0, H>();
  Limbs<H> aHigh = a.template slice<H, H>(), bHigh = b.template slice<H, H>();
  Limbs<N> low = schoolbookProduct(aSum, bSum);
  Limbs<N> high = schoolbookProduct(aHigh, bHigh);
  u32 aCarry = aSum.add(aHigh), bCarry = bSum.add(bHigh);

  Limbs<N + 1> middle = schoolbookProduct(aSum, bSum).template slice<0, N + 1>();
  middle[N] = aCarry & bCarry;
  middle.template add<H>(bSum.masked(0 - aCarry));
  middle.template add<H>(aSum.masked(0 - bCarry));
  middle.subtract(low);
  middle.subtract(high);

  Limbs<2 * N> whole;
#pragma unroll
  for (int i = 0; i < N; i++) whole[i] = low[i], whole[N + i] = high[i];
  whole.template add<H>(middle);
  return whole;
}

#ifndef KARATSUBA
#define KARATSUBA 1
#endif

template <int N> INLINE Limbs<2 * N> wideProduct(const Limbs<N> &a, const Limbs<N> &b) {
  if constexpr (N >= 12 && KARATSUBA) {
    return karatsubaProduct(a, b);
  } else {
    return schoolbookProduct(a, b);
  }
}

template <int N> INLINE Limbs<2 * N> wideSquare(const Limbs<N> &a) {
  Columns<2 * N> columns;
  columns.addCrossProducts(a);
  Limbs<2 * N> square = columns.merged();
  square.add(square);
  Chain chain;
#pragma unroll
  for (int i = 0; i < N; i++) chain.multiplyAdd(square[2 * i], square[2 * i + 1], a[i], a[i]);
  return square;
}
