// The two prime fields of BLS12-381.
#pragma once
#include "limbs.cuh"

// The order of the groups, 255 bits.
struct ScalarModulus {
  static constexpr int LIMBS = 8;
  // -1 / modulus, mod 2^32.
  static constexpr u32 NEGATIVE_INVERSE = 0xffffffff;
  static constexpr Limbs<8> modulus() {
    return {{0x00000001, 0xffffffff, 0xfffe5bfe, 0x53bda402, 0x09a1d805, 0x3339d808, 0x299d7d48, 0x73eda753}};
  }
  // R - modulus.
  static INLINE Limbs<8> complement() {
    return {{0xffffffff, 0x00000000, 0x0001a401, 0xac425bfd, 0xf65e27fa, 0xccc627f7, 0xd66282b7, 0x8c1258ac}};
  }
  // R = 2^256, reduced.
  static INLINE Limbs<8> radix() {
    return {{0xfffffffe, 0x00000001, 0x00034802, 0x5884b7fa, 0xecbc4ff5, 0x998c4fef, 0xacc5056f, 0x1824b159}};
  }
  // R^2, reduced.
  static INLINE Limbs<8> radixSquared() {
    return {{0xf3f29c6d, 0xc999e990, 0x87925c23, 0x2b6cedcb, 0x7254398f, 0x05d31496, 0x9f59ff11, 0x0748d9d9}};
  }
};

// The field of the coordinates, 381 bits.
struct BaseModulus {
  static constexpr int LIMBS = 12;
  // -1 / modulus, mod 2^32.
  static constexpr u32 NEGATIVE_INVERSE = 0xfffcfffd;
  static INLINE Limbs<12> modulus() {
    return {{0xffffaaab, 0xb9feffff, 0xb153ffff, 0x1eabfffe, 0xf6b0f624, 0x6730d2a0, 0xf38512bf, 0x64774b84, 0x434bacd7,
             0x4b1ba7b6, 0x397fe69a, 0x1a0111ea}};
  }
  // 1 / 2^32, reduced.
  static INLINE Limbs<12> perLimb() {
    return {{0xd202aaac, 0xa603d203, 0x5553ec07, 0x582cc18e, 0x493b9a2e, 0x546364d0, 0xe39055a1, 0x940e1798, 0x6ad5ebd1,
             0xeacd1294, 0xb5be045b, 0x1a00c3e6}};
  }
  // R = 2^384, reduced.
  static INLINE Limbs<12> radix() {
    return {{0x0002fffd, 0x76090000, 0xc40c0002, 0xebf4000b, 0x53c758ba, 0x5f489857, 0x70525745, 0x77ce5853, 0xa256ec6d,
             0x5c071a97, 0xfa80e493, 0x15f65ec3}};
  }
  // R^2, reduced.
  static INLINE Limbs<12> radixSquared() {
    return {{0x1c341746, 0xf4df1f34, 0x09d104f1, 0x0a76e6a6, 0x4c95b6d5, 0x8de5476c, 0x939d83c0, 0x67eb88a9, 0xb519952d,
             0x9a793e85, 0x92cae3aa, 0x11988fe5}};
  }
};
