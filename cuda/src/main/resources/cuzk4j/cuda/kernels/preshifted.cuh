// A factor that is stored once for each part of the other factor, and shifted to suit that part. The partial products
// then line up, and their reduction takes only as many steps as a part has limbs. That pays for a constant, and for a
// factor of two or more products.
#pragma once
#include "field.cuh"

template <class F, int PARTS> struct Preshifted {
  static constexpr int PART_LIMBS = F::N / PARTS;

  // Each is 2^(32 PART_LIMBS) times the one before.
  F parts[PARTS];

  // The first part times `other`, over 2^(32 STEPS). It is not finished: see Field::sumOfRows.
  template <int STEPS> INLINE Limbs<F::N> times(const Limbs<F::N> &other) const {
    return F::template sumOfRows<STEPS, PARTS>([&](auto &columns, auto position) {
      constexpr int LIMB = position.VALUE;
      if constexpr (LIMB < PART_LIMBS) {
        repeat<PARTS>([&](auto part) {
          columns.template addRow<LIMB>(parts[part.VALUE].limbs, other[part.VALUE * PART_LIMBS + LIMB]);
        });
      }
    });
  }
};

// A factor of several products in the base field. Two products take 480 wide multiply-adds instead of 576.
//
// Products are loose. In moduli, a shared factor a, of at most 5, and another factor b give less than 3 + a b / 9.8.
class SharedFactor {
  static constexpr int PARTS = 3, STEPS = Fp::N / PARTS;
  Preshifted<Fp, PARTS> shifted;

public:
  INLINE explicit SharedFactor(const Fp &factor) {
    shifted.parts[PARTS - 1] = factor;
#pragma unroll
    for (int part = PARTS - 1; part > 0; part--) shifted.parts[part - 1] = {shifted.parts[part].shiftedDown<STEPS>()};
  }

  INLINE Fp times(const Fp &other) const { return {shifted.times<STEPS>(other.limbs)}; }
  INLINE Fp square() const { return times(shifted.parts[PARTS - 1]); }
};
