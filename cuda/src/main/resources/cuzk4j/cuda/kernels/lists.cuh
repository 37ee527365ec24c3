// The lists of affine points that an MSM adds up, and how their coordinates reach a thread.
#pragma once
#include "curve.cuh"
#include "sorted.cuh"

// The lists that the affine rounds write interleave the words of so many points, so that a warp's accesses coalesce.
constexpr u32 WARP_TILE = 32;

// Where a coordinate lies in memory: its 16-byte words are `stride` apart.
template <class F> struct Stored {
  static constexpr u32 WORDS = sizeof(F) / sizeof(uint4);
  union Words {
    F value;
    uint4 words[WORDS];
  };

  uint4 *first;
  u32 stride;

  // The intrinsics tell the compiler that this is global memory, which it cannot always see.
  INLINE F load() const {
    Words own;
#pragma unroll
    for (u32 i = 0; i < WORDS; i++) own.words[i] = __ldca(first + stride * i);
    return own.value;
  }

  INLINE void store(const F &value) const {
    Words own{value};
#pragma unroll
    for (u32 i = 0; i < WORDS; i++) __stwb(first + stride * i, own.words[i]);
  }

  // The y of an x.
  INLINE Stored y() const { return {first + stride * WORDS, stride}; }
};

// Points in tiles of WARP_TILE, or of one as the bases are. A list has less than 64 GiB.
template <class F> struct PointList {
  uint4 *words;
  u32 tile;

  INLINE Stored<F> x(u32 index) const {
    u32 lane = index & (tile - 1);
    return {words + ((index - lane) * (2 * Stored<F>::WORDS) + lane), tile};
  }

  // The list that begins after so many points, at a whole tile.
  INLINE PointList after(u32 points) const { return {x((points + tile - 1) & ~(tile - 1)).first, tile}; }
};

// Points by their handles. A handle is an index, with NEGATE where the point is to be subtracted.
template <class F> struct Addends {
  PointList<F> list;
  const u32 *sorted; // Without it, the points are in the list's order.

  INLINE u32 handle(u32 number) const { return sorted == nullptr ? number : __ldca(sorted + number); }
  INLINE Stored<F> x(u32 handle) const { return list.x(handle & ~NEGATE); }
};

// Coordinates on their way to each thread, through shared memory, so that they take no registers while it computes.
// Those past the last slot are loaded when they are taken.
template <class F, u32 THREADS, u32 SLOTS> struct Prefetch {
  static constexpr u32 WORDS = Stored<F>::WORDS;

  uint4 words[SLOTS][WORDS][THREADS];

  // Fills the slots in order.
  template <u32 SLOT = 0, class... More> INLINE void request(Stored<F> from, More... more) {
    from.stride == 1 ? copy<SLOT, 1>(from.first) : copy<SLOT, WARP_TILE>(from.first);
    if constexpr (SLOT + 1 < SLOTS && sizeof...(more) > 0) request<SLOT + 1>(more...);
  }

  // After awaitCopies.
  INLINE F take(u32 slot, Stored<F> from) const {
    if (slot >= SLOTS) return from.load();
    typename Stored<F>::Words own;
#pragma unroll
    for (u32 i = 0; i < WORDS; i++) own.words[i] = words[slot][i][threadIdx.x];
    return own.value;
  }

private:
  template <u32 SLOT, u32 STRIDE> INLINE void copy(const uint4 *from) {
    repeat<WORDS>([&](auto i) {
      copyAsync<(SLOT * WORDS + i.VALUE) * THREADS, i.VALUE * STRIDE>(words[0][0] + threadIdx.x, from);
    });
  }
};
