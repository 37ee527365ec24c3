// Double-width products.
#pragma once
#include "limbs.cuh"

// A sum of 64-bit products. The hardware adds a product only to an aligned register pair, so products at even and at
// odd limb positions are summed apart, and merged once at the end. SPARE_BITS saves a carry in each row. It promises
// that the top limbs of all rows at one position add up to less than 2^32.
template <int N, bool SPARE_BITS = true> struct Columns {
  Limbs<N> byParity[2] = {};

  // Adds a[i] * b at POSITION + i, for every second i from FIRST, continuing `chain`. M is even.
  template <int POSITION, int FIRST, int M> INLINE void addAlternate(Chain chain, const Limbs<M> &a, u32 b) {
    if constexpr (FIRST < M) {
      Limbs<N> &sum = byParity[(POSITION + FIRST) & 1];
      chain.multiplyAdd(sum[POSITION + FIRST], sum[POSITION + FIRST + 1], a[FIRST], b);
      addAlternate<POSITION, FIRST + 2>(chain, a, b);
      if constexpr (SPARE_BITS && FIRST == M - 2) {
        // The odd limbs' products end one limb higher, in a pair that cannot overflow. It takes this carry too.
        u32 &top = byParity[~POSITION & 1][POSITION + M];
        top = chain.add(top, 0);
      } else if constexpr (!SPARE_BITS && FIRST >= M - 2 && POSITION + FIRST + 2 < N) {
        sum[POSITION + FIRST + 2] = chain.add(sum[POSITION + FIRST + 2], 0);
      }
    }
  }

  // Adds a[FIRST..] * b at POSITION. No row may have been added at a higher position.
  template <int POSITION, int FIRST = 0, int M> INLINE void addRow(const Limbs<M> &a, u32 b) {
    addAlternate<POSITION, FIRST | 1>({}, a, b);
    addAlternate<POSITION, (FIRST + 1) & ~1>({}, a, b);
  }

  INLINE Limbs<N> merged() const {
    Limbs<N> sum = byParity[0];
    sum.template add<1>(byParity[1].template slice<1, N - 1>());
    return sum;
  }
};

template <int N> INLINE Limbs<2 * N> wideProduct(const Limbs<N> &a, const Limbs<N> &b) {
  Columns<2 * N> columns;
  repeat<N>([&](auto i) { columns.template addRow<i.VALUE>(a, b[i.VALUE]); });
  return columns.merged();
}

// Each product of two different limbs is made once and doubled.
template <int N> INLINE Limbs<2 * N> wideSquare(const Limbs<N> &a) {
  Columns<2 * N> columns;
  repeat<N - 1>([&](auto i) { columns.template addRow<i.VALUE, i.VALUE + 1>(a, a[i.VALUE]); });
  Limbs<2 * N> square = columns.merged();
  square.add(square);
  Chain chain;
#pragma unroll
  for (int i = 0; i < N; i++) chain.multiplyAdd(square[2 * i], square[2 * i + 1], a[i], a[i]);
  return square;
}
