// What the sort leaves for the additions: base indexes grouped by bucket.
#pragma once
#include "limbs.cuh"

// Set in a base index when the base is to be subtracted.
constexpr u32 NEGATE = 1u << 31;

// One addition to make. A bucket of NONE means no addition.
struct alignas(8) Entry {
  u32 bucket, base;
};

// Each bucket's run is padded with NONE to whole groups of 2^rounds entries, so that `rounds` rounds of adding
// neighbours leave one point a group.
struct Runs {
  const u32 *ends; // Where each bucket's entries end, before padding.
  u32 buckets, rounds;

  INLINE u32 endGroup(u32 bucket) const { return (ends[bucket] + (1u << rounds) - 1) >> rounds; }

  // Only the card knows how many groups there are, so the host names slices as equal parts of the whole.
  INLINE u32 sliceStart(u32 slice, u32 slices) const { return u64(endGroup(buckets - 1)) * slice / slices; }

  // The bucket that holds a group, which is `from` or a later one.
  INLINE u32 bucketOf(u32 group, u32 from) const {
    if (endGroup(from) > group) return from;
    u32 low = from, step = 1;
    for (; low + step < buckets - 1 && endGroup(low + step) <= group; step *= 2) low += step;
    u32 high = min(low + step, buckets - 1);
    while (high - low > 1) {
      u32 middle = (low + high) / 2;
      (endGroup(middle) > group ? high : low) = middle;
    }
    return high;
  }
};
