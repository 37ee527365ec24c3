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
  static INLINE Field fromInteger(const Limbs<N> &integer) { return Field{M::radixSquared()} * Field{integer}; }
  INLINE Limbs<N> toInteger() const { return reduce(limbs.template slice<0, 2 * N>()).limbs; }
  INLINE bool isZero() const { return limbs.isZero(); }

  // False for nearly all other values, and cheaper than the exact test.
  INLINE bool mayBeZero() const { return limbs[0] == 0; }

  // For a value below twice the modulus.
  static INLINE Field reducedOnce(const Limbs<N> &value) {
    Field result{value};
    bool below = result.limbs.subtract(M::modulus());
#pragma unroll
    for (int i = 0; i < N; i++) result.limbs[i] = below ? value[i] : result.limbs[i];
    return result;
  }

  // For any value in two's complement. It is quick for those within a few moduli of zero.
  static INLINE Field normalized(Limbs<N> value) {
#pragma unroll 1
    while (i32(value[N - 1]) >= i32(M::modulus()[N - 1])) value.subtract(M::modulus());
#pragma unroll 1
    while (i32(value[N - 1]) < 0) value.add(M::modulus());
    return {value};
  }

  // Montgomery reduction. The value must be below R times the modulus, and in the base field below 0.99 times as much.
  static INLINE Field reduce(const Wide &value) {
    Columns<2 * N> columns;
    columns.byParity[0] = value.template slice<0, N>().template slice<0, 2 * N>();
    Limbs<N> result = reduceRows(columns, [](auto &, auto) {});
    result.add(value.template slice<N, N>());
    return finished(result);
  }

  // Montgomery reduction of a sum of products, by STEPS limbs. addRows(columns, i) adds the rows at position i. Each
  // limb is cleared as soon as its rows are in, which saves merging a double-width product. With s for the sum over
  // 2^(32 STEPS), the result is within a modulus above s in the base field, and within one below s in the scalar field.
  // ROWS is the most rows at one position. Their first factors must be reduced, or in the base field add up to at most
  // seven moduli.
  template <int STEPS, int ROWS = 1, class Rows> static INLINE Limbs<N> sumOfRows(Rows addRows) {
    constexpr bool SPARE_BITS = ROWS == 1 || !ENDS_IN_ONE;
    Columns<N + STEPS, SPARE_BITS> columns;
    return reduceRows(columns, addRows);
  }

  // Completes such a reduction, if s is below the modulus.
  static INLINE Field finished(Limbs<N> value) {
    if constexpr (ENDS_IN_ONE) {
      if (i32(value[N - 1]) < 0) value.add(M::modulus());
      return {value};
    } else {
      return reducedOnce(value);
    }
  }

  // This over 2^(32 STEPS), in the base field. The result may pass the modulus by 2^-30 of it.
  template <int STEPS> INLINE Limbs<N> shiftedDown() const {
    Columns<N + STEPS> columns;
    columns.byParity[0] = limbs.template slice<0, N + STEPS>();
    return reduceRows(columns, [](auto &, auto) {});
  }

  friend INLINE Field operator+(Field a, const Field &b) {
    a.limbs.add(b.limbs);
    return reducedOnce(a.limbs);
  }

  // The branch is faster than a mask, although a warp nearly always takes both ways.
  friend INLINE Field operator-(Field a, const Field &b) {
    if (a.limbs.subtract(b.limbs)) a.limbs.add(M::modulus());
    return a;
  }

  friend INLINE Field operator*(const Field &a, const Field &b) {
    return finished(
        sumOfRows<N>([&](auto &columns, auto i) { columns.template addRow<i.VALUE>(a.limbs, b.limbs[i.VALUE]); }));
  }

  // Cheaper than a subtraction. Zero gives the modulus, which is good only as a factor.
  INLINE Field opposite() const {
    Field result{M::modulus()};
    result.limbs.subtract(limbs);
    return result;
  }

  INLINE Field squared() const { return reduce(wideSquare(limbs)); }

  // a b - c d, with one reduction.
  static INLINE Field crossDifference(const Field &a, const Field &b, const Field &c, const Field &d) {
    Limbs<N> minusC = M::modulus();
    minusC.subtract(c.limbs);
    return productSum(a.limbs, b.limbs, minusC, d.limbs);
  }

  // a b + c d, with one reduction. No factor may exceed the modulus.
  static INLINE Field productSum(const Limbs<N> &a, const Limbs<N> &b, const Limbs<N> &c, const Limbs<N> &d) {
    return finished(sumOfRows<N, 2>([&](auto &columns, auto i) {
      columns.template addRow<i.VALUE>(a, b[i.VALUE]);
      columns.template addRow<i.VALUE>(c, d[i.VALUE]);
    }));
  }

private:
  // The scalar modulus is 2^64 k - 2^32 + 1.
  static constexpr bool ENDS_IN_ONE = M::NEGATIVE_INVERSE == 0xffffffff;

  template <int LENGTH, bool SPARE_BITS, class Rows>
  static INLINE Limbs<N> reduceRows(Columns<LENGTH, SPARE_BITS> &columns, Rows addRows) {
    constexpr int STEPS = LENGTH - N;
    Limbs<STEPS> factors;
    repeat<STEPS>([&](auto i) {
      addRows(columns, i);
      factors[i.VALUE] = clearLimb<i.VALUE>(columns);
    });
    Limbs<N> sum = columns.byParity[0].template slice<STEPS, N>();
    sum.add(columns.byParity[1].template slice<STEPS, N>());
    if constexpr (ENDS_IN_ONE) sum.template subtract<N - STEPS>(factors);
    return sum;
  }

  // Adds a multiple of the modulus that makes limb I zero, and returns the factor that it took.
  template <int I, int LENGTH, bool SPARE_BITS> static INLINE u32 clearLimb(Columns<LENGTH, SPARE_BITS> &columns) {
    Limbs<LENGTH> &own = columns.byParity[I & 1], &other = columns.byParity[~I & 1];
    Chain odd;
    if constexpr (I > 0) own[I] = odd.add(own[I], other[I]);
    if constexpr (ENDS_IN_ONE) {
      // Subtracts the limb times the modulus, by adding it times R - modulus; the caller takes off the multiples of R.
      // R - modulus ends in the limbs 0 and 2^32 - 1, which only move the cleared limb up by one.
      u32 factor = own[I];
      other[I + 1] = odd.add(other[I + 1], factor);
      other[I + 2] = odd.add(other[I + 2], 0);
      columns.template addAlternate<I, 3>(odd, M::complement(), factor);
      columns.template addAlternate<I, 2>({}, M::complement(), factor);
      return factor;
    } else if constexpr (I < LENGTH - N - 2) {
      // Moves the limb up by one place, which needs no product for the factor. That adds 2^32 times as much as the step
      // below does, so the last two limbs take that one.
      u32 factor = own[I];
      columns.template addAlternate<I + 1, 0>(odd, M::perLimb(), factor);
      columns.template addAlternate<I + 1, 1>({}, M::perLimb(), factor);
      return factor;
    } else {
      u32 factor = own[I] * M::NEGATIVE_INVERSE;
      columns.template addAlternate<I, 1>(odd, M::modulus(), factor);
      columns.template addAlternate<I, 0>({}, M::modulus(), factor);
      return factor;
    }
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
