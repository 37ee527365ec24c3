// Prime fields in Montgomery form. Elements are always fully reduced, and laid out as on the host.
#pragma once
#include "moduli.cuh"
#include "product.cuh"

template <class M> struct alignas(16) Field {
  static constexpr int N = M::LIMBS;
  using Wide = Limbs<2 * N>;

  Limbs<N> limbs;

  static INLINE Field zero() { return {}; }
  static INLINE Field one() { return {M::radix()}; }
  static INLINE Field fromInteger(const Limbs<N> &integer) { return Field{integer} * Field{M::radixSquared()}; }
  INLINE Limbs<N> toInteger() const { return reduce(limbs.template slice<0, 2 * N>()).limbs; }
  INLINE bool isZero() const { return limbs.isZero(); }

  // For a value below twice the modulus.
  static INLINE Field reducedOnce(const Limbs<N> &value) {
    Field result{value};
    bool below = result.limbs.subtract(M::modulus());
#pragma unroll
    for (int i = 0; i < N; i++) result.limbs[i] = below ? value[i] : result.limbs[i];
    return result;
  }

  // Montgomery reduction: divides by 2^32 for each limb beyond N. The value must be below that divisor times the modulus.
  template <int LENGTH> static INLINE Field reduce(const Limbs<LENGTH> &value) {
    constexpr int STEPS = LENGTH - N;
    Columns<LENGTH> columns;
    columns.byParity[0] = value.template slice<0, N>().template slice<0, LENGTH + 1>();
    Limbs<STEPS> factors;
    clearLimbs(columns, factors);
    Limbs<N> result = columns.byParity[0].template slice<STEPS, N>();
    result.add(columns.byParity[1].template slice<STEPS, N>());
    result.template add<N - STEPS>(value.template slice<N, STEPS>());
    if constexpr (ENDS_IN_ONE) {
      result.template subtract<N - STEPS>(factors);
      result.add(M::modulus().masked(i32(result[N - 1]) >> 31));
      return {result};
    } else {
      return reducedOnce(result);
    }
  }

  // a - b for two unreduced products, kept within the range that `reduce` takes.
  static INLINE Wide wideDifference(Wide a, const Wide &b) {
    u32 negative = a.subtract(b);
    a.template add<N>(M::modulus().masked(negative));
    return a;
  }

  friend INLINE Field operator+(Field a, const Field &b) {
    a.limbs.add(b.limbs);
    return reducedOnce(a.limbs);
  }

  friend INLINE Field operator-(Field a, const Field &b) {
    u32 negative = a.limbs.subtract(b.limbs);
    a.limbs.add(M::modulus().masked(negative));
    return a;
  }

  friend INLINE Field operator*(const Field &a, const Field &b) { return reduce(wideProduct(a.limbs, b.limbs)); }

  INLINE Field squared() const { return reduce(wideSquare(limbs)); }

  // a b - c d, with one reduction.
  static INLINE Field crossDifference(const Field &a, const Field &b, const Field &c, const Field &d) {
    Wide first = wideProduct(a.limbs, b.limbs);
    return reduce(wideDifference(first, wideProduct(c.limbs, d.limbs)));
  }

private:
  // The scalar modulus is 2^64 k - 2^32 + 1.
  static constexpr bool ENDS_IN_ONE = M::NEGATIVE_INVERSE == 0xffffffff;

  // Adds the multiples of the modulus that make the limbs from I on zero.
  template <int I = 0, int LENGTH, int STEPS> static INLINE void clearLimbs(Columns<LENGTH> &columns, Limbs<STEPS> &factors) {
    Limbs<LENGTH + 1> &own = columns.byParity[I & 1], &other = columns.byParity[~I & 1];
    Chain odd;
    if constexpr (I > 0) own[I] = odd.add(own[I], other[I]);
    if constexpr (ENDS_IN_ONE) {
      // Subtracts the limb times the modulus, by adding it times R - modulus; the caller takes off the multiples of R.
      // R - modulus ends in the limbs 0 and 2^32 - 1, which only move the cleared limb up by one.
      factors[I] = own[I];
      other[I + 1] = odd.add(other[I + 1], factors[I]);
      other[I + 2] = odd.add(other[I + 2], 0);
      columns.template addAlternate<I, 3, false>(odd, M::complement(), factors[I]);
      columns.template addAlternate<I, 2, true>({}, M::complement(), factors[I]);
    } else {
      factors[I] = own[I] * M::NEGATIVE_INVERSE;
      columns.template addAlternate<I, 1, false>(odd, M::modulus(), factors[I]);
      columns.template addAlternate<I, 0, true>({}, M::modulus(), factors[I]);
    }
    if constexpr (I + 1 < STEPS) clearLimbs<I + 1>(columns, factors);
  }
};

using Fr = Field<ScalarModulus>;
using Fp = Field<BaseModulus>;

template <class F> INLINE F negated(const F &value) { return F::zero() - value; }

template <class F> INLINE F doubled(const F &value) { return value + value; }

INLINE Fr power(Fr base, u32 exponent) {
  Fr result = Fr::one();
  for (; exponent != 0; exponent >>= 1) {
    if (exponent & 1) result = result * base;
    base = base.squared();
  }
  return result;
}
