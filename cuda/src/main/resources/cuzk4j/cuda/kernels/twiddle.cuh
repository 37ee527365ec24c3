// The roots of unity by which an NTT multiplies, and the transform of eight points in registers.
#pragma once
#include "preshifted.cuh"

// One more step than a part has limbs brings a product below the modulus.
template <int PARTS> struct Root {
  static constexpr int PART_LIMBS = Fr::N / PARTS, STEPS = PART_LIMBS + 1;
  // The first part is the root's integer times 2^(32 STEPS).
  Preshifted<Fr, PARTS> shifted;

  INLINE Fr times(const Fr &value) const { return Fr::finished(shifted.template times<STEPS>(value.limbs)); }
};

// One of a table. As in Twiddles.java.
using Twiddle = Root<4>;

// value 2^bits, reduced, while compiling.
constexpr Limbs<8> timesPowerOfTwo(Limbs<8> value, int bits) {
  for (int bit = 0; bit < bits; bit++) {
    Limbs<8> twice = {}, less = {};
    u64 borrow = 0;
    for (int i = 0; i < 8; i++) {
      twice.at[i] = value.at[i] << 1 | (i > 0 ? value.at[i - 1] >> 31 : 0);
      u64 difference = u64(twice.at[i]) - ScalarModulus::modulus().at[i] - borrow;
      less.at[i] = u32(difference), borrow = difference >> 63;
    }
    value = borrow ? twice : less;
  }
  return value;
}

// Its limbs become part of the instructions, so it costs no registers to have a part for each limb.
constexpr Root<8> constantRoot(Limbs<8> integer) {
  Root<8> root = {};
  integer = timesPowerOfTwo(integer, 32 * (Root<8>::STEPS - 1));
  for (Fr &part : root.shifted.parts) part.limbs = integer = timesPowerOfTwo(integer, 32);
  return root;
}

// With w for the eighth root of unity: w^2, (w + 1 / w) / 2 and (w - 1 / w) / 2.
INLINE Fr timesI(const Fr &value) {
  constexpr Root<8> I = constantRoot({{0x00000000, 0x00010000, 0x76030000, 0xec030002, 0x760304d0, 0x8d51ccce, 0, 0}});
  return I.times(value);
}

INLINE Fr timesCosine(const Fr &value) {
  constexpr Root<8> COSINE =
      constantRoot({{0xf46d77a6, 0x08f87f58, 0xf931b394, 0x928b48c5, 0xd3285ebe, 0x68a4e566, 0xd38cab51, 0x1091da63}});
  return COSINE.times(value);
}

INLINE Fr timesSine(const Fr &value) {
  constexpr Root<8> SINE =
      constantRoot({{0xa306c7d4, 0x69307dda, 0x8de2036c, 0x20ffd8fc, 0x9daf1e24, 0x23614066, 0x306dbb96, 0x23c58c92}});
  return SINE.times(value);
}

INLINE void butterfly(Fr &x, Fr &y) {
  Fr difference = x - y;
  x = x + y;
  y = difference;
}

// Its difference has the other sign, which turns the root that follows into its inverse.
INLINE void oppositeButterfly(Fr &x, Fr &y) {
  Fr difference = y - x;
  x = x + y;
  y = difference;
}

// Eight elements of `points`, which has load(i) and store(i, value), go through transforms of 2^bits points side by
// side, from bit-reversed order to natural order. That of eight points is Winograd's, which takes four products where
// three stages of butterflies take five. Working on four at a time leaves registers for more threads.
template <class Points> INLINE void forwardEight(Points points, u32 bits) {
  Fr v[4];
  auto begin = [&](u32 first) {
    for (u32 i = 0; i < 4; i++) v[i] = points.load(first + i);
    butterfly(v[0], v[1]), butterfly(v[2], v[3]);
  };
#pragma unroll 1
  for (u32 first = 0; first < (bits == 3 ? 4 : 8); first += 4) {
    begin(first);
    if (bits > 1) {
      v[3] = timesI(v[3]);
      butterfly(v[0], v[2]), butterfly(v[1], v[3]);
    }
    for (u32 i = 0; i < 4; i++) points.store(first + i, v[i]);
  }
  if (bits < 3) return;
  auto end = [&](u32 i) {
    Fr even = points.load(i);
    points.store(i, even + v[i]), points.store(i + 4, even - v[i]);
  };
  begin(4);
  butterfly(v[0], v[2]), butterfly(v[1], v[3]);
  end(0);
  v[2] = timesI(v[2]);
  end(2);
  v[1] = timesSine(v[1]), v[3] = timesCosine(v[3]);
  butterfly(v[1], v[3]);
  end(1), end(3);
}

// Undoes that, but for a factor of 2^bits.
template <class Points> INLINE void inverseEight(Points points, u32 bits) {
  Fr v[4];
  auto end = [&](u32 first) {
    butterfly(v[0], v[1]), butterfly(v[2], v[3]);
    for (u32 i = 0; i < 4; i++) points.store(first + i, v[i]);
  };
  if (bits == 3) {
    auto begin = [&](u32 i) {
      Fr sum = points.load(i);
      v[i] = points.load(i + 4);
      i == 0 ? butterfly(sum, v[i]) : oppositeButterfly(sum, v[i]);
      points.store(i, sum);
    };
    begin(1), begin(3);
    oppositeButterfly(v[1], v[3]);
    v[1] = timesSine(v[1]), v[3] = timesCosine(v[3]);
    begin(2);
    v[2] = timesI(v[2]);
    begin(0);
    butterfly(v[0], v[2]), butterfly(v[1], v[3]);
    end(4);
  }
#pragma unroll 1
  for (u32 first = 0; first < (bits == 3 ? 4 : 8); first += 4) {
    for (u32 i = 0; i < 4; i++) v[i] = points.load(first + i);
    if (bits > 1) {
      butterfly(v[0], v[2]), oppositeButterfly(v[1], v[3]);
      v[3] = timesI(v[3]);
    }
    end(first);
  }
}
