// Coordinates as parameter files hold them: 48 big-endian bytes, not in Montgomery form, and c1 before c0.
#pragma once
#include "compact.cuh"
#include "fp2.cuh"

INLINE Limbs<12> byteSwapped(const Limbs<12> &limbs) {
  Limbs<12> swapped;
#pragma unroll
  for (int i = 0; i < 12; i++) swapped[i] = __byte_perm(limbs[11 - i], 0, 0x0123);
  return swapped;
}

// The first byte of the point at infinity. Its other bytes are zero.
constexpr u32 INFINITY_FLAG = 0x40;

INLINE bool isEncodedInfinity(CompactFp x) {
  x.value.limbs[0] ^= INFINITY_FLAG;
  return x.isZero();
}

INLINE bool isEncodedInfinity(const Fp2 &x) { return isEncodedInfinity(CompactFp{x.c0}) && x.c1.isZero(); }

// False if the number is not below the modulus, which covers a set flag bit too.
INLINE bool decode(CompactFp &coordinate) {
  Limbs<12> integer = byteSwapped(coordinate.value.limbs);
  coordinate.value = productOf({integer}, {BaseModulus::radixSquared()});
  return integer.subtract(BaseModulus::modulus());
}

INLINE bool decode(Fp2 &coordinate) {
  CompactFp c0{coordinate.c1}, c1{coordinate.c0};
  bool valid = decode(c0);
  valid &= decode(c1);
  coordinate = {c0.value, c1.value};
  return valid;
}

INLINE CompactFp encoded(const CompactFp &coordinate) {
  return {{byteSwapped(productOf(coordinate.value, {{{1}}}).limbs)}};
}

INLINE Fp2 encoded(const Fp2 &coordinate) {
  return {encoded(CompactFp{coordinate.c1}).value, encoded(CompactFp{coordinate.c0}).value};
}
