// Unsigned integers of N 32-bit limbs, lowest first, held in registers.
#pragma once
#include "ptx.cuh"

// Marks an absent index, key or bucket.
constexpr u32 NONE = 0xffffffff;

INLINE u32 threadIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }

// The lowest `bits` bits of a value, in reverse order.
INLINE u32 reverseBits(u32 value, u32 bits) { return bits == 0 ? 0 : __brev(value) >> (32 - bits); }

template <int I> struct Constant {
  static constexpr int VALUE = I;
};

// Calls body(Constant<i>) for each i below COUNT. Unlike an unrolled loop, it lets i be a template argument.
template <int COUNT, int I = 0, class Body> INLINE void repeat(Body body) {
  body(Constant<I>{});
  if constexpr (I + 1 < COUNT) repeat<COUNT, I + 1>(body);
}

template <int N> struct Limbs {
  u32 at[N];

  INLINE u32 &operator[](int i) { return at[i]; }
  INLINE const u32 &operator[](int i) const { return at[i]; }

  // Limbs FIRST to FIRST + COUNT, with zeros past the end.
  template <int FIRST, int COUNT> INLINE Limbs<COUNT> slice() const {
    Limbs<COUNT> part;
#pragma unroll
    for (int i = 0; i < COUNT; i++) part[i] = FIRST + i < N ? at[(FIRST + i) % N] : 0;
    return part;
  }

  INLINE bool isZero() const {
    u32 any = 0;
#pragma unroll
    for (int i = 0; i < N; i++) any |= at[i];
    return any == 0;
  }

  INLINE Limbs masked(u32 mask) const {
    Limbs kept;
#pragma unroll
    for (int i = 0; i < N; i++) kept[i] = at[i] & mask;
    return kept;
  }

  // Adds `other`, moved up by FIRST limbs. Returns the carry out of the top limb.
  template <int FIRST = 0, int M> INLINE u32 add(const Limbs<M> &other) {
    Chain chain;
#pragma unroll
    for (int i = FIRST; i < N; i++) at[i] = chain.add(at[i], i - FIRST < M ? other[(i - FIRST) % M] : 0);
    return chain.add(0, 0);
  }

  // Likewise. Returns all ones if the difference is negative, and zero otherwise.
  template <int FIRST = 0, int M> INLINE u32 subtract(const Limbs<M> &other) {
    Chain chain;
#pragma unroll
    for (int i = FIRST; i < N; i++) at[i] = chain.subtract(at[i], i - FIRST < M ? other[(i - FIRST) % M] : 0);
    return chain.subtract(0, 0);
  }

  // `count` (below 32) bits from bit `first`. Selecting limbs by comparison keeps them in registers.
  INLINE u32 bits(u32 first, u32 count) const {
    u32 low = 0, high = 0;
#pragma unroll
    for (int i = 0; i < N; i++) {
      if (i == first / 32) low = at[i];
      if (i == first / 32 + 1) high = at[i];
    }
    return u32((u64(high) << 32 | low) >> first % 32) & ((1u << count) - 1);
  }
};
