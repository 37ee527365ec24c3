// Scalars in the form from which a sort reads the signed digits of one window, without reading the others.
//
// A scalar becomes an integer between -2^254 and 2^254 in two's complement, so that its top digit has nothing to carry,
// and is doubled. In each group of PLANE scalars, all first limbs come first, then all second limbs, and so on.
#pragma once
#include "sorted.cuh"

constexpr u32 PLANE = 256; // As in Scalars.java.

// Where limb number `limb` of scalar i lies, in a list of `total`.
INLINE u32 limbPlace(u32 i, u32 limb, u32 total) {
  u32 first = i / PLANE * PLANE;
  return 8 * first + limb * min(PLANE, total - first) + i % PLANE;
}

// One window of a list. The first `wide` windows have `bits` + 1 bits and the rest `bits`, 255 in all.
struct Window {
  u32 start, width, bucketsBefore;

  INLINE Window(u32 number, u32 bits, u32 wide)
      : start(number * bits + min(number, wide)), width(bits + (number < wide)),
        bucketsBefore((number + min(number, wide)) << (bits - 1)) {}

  // The window's bits, after the one below them. The doubling supplies that one for the first window.
  INLINE u32 read(const u32 *limbs, u32 i, u32 total) const {
    u32 low = limbs[limbPlace(i, start / 32, total)];
    u32 high = start % 32 + width >= 32 ? limbs[limbPlace(i, start / 32 + 1, total)] : 0;
    return u32((u64(high) << 32 | low) >> start % 32) & ((2u << width) - 1);
  }

  // Booth's recoding: a digit depends on nothing but those bits.
  INLINE Entry entry(u32 raw, u32 firstBucket, u32 base) const {
    bool negative = raw >> width;
    u32 digit = negative ? (1u << width) - (raw + 1) / 2 : (raw + 1) / 2;
    return {digit == 0 || base == NONE ? NONE : firstBucket + digit - 1, negative ? base ^ NEGATE : base};
  }
};
