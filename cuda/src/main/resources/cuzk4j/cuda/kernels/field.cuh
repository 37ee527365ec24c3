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

  // Montgomery reduction: divides by 2^32 for each limb beyond N. The value must be below that divisor times the
  // modulus, and in the base field below 0.99 times as much.
  template <int LENGTH> static INLINE Field reduce(const Limbs<LENGTH> &value) {
    constexpr int STEPS = LENGTH - N;
    Columns<LENGTH> columns;
    columns.byParity[0] = value.template slice<0, N>().template slice<0, LENGTH>();
    Limbs<STEPS> factors;
    repeat<STEPS>([&](auto i) { factors[i.VALUE] = clearLimb<i.VALUE>(columns); });
    Limbs<N> result = upperLimbs(columns);
    result.template add<N - STEPS>(value.template slice<N, STEPS>());
    if constexpr (ENDS_IN_ONE) {
      result.template subtract<N - STEPS>(factors);
      if (i32(result[N - 1]) < 0) result.add(M::modulus());
      return {result};
    } else {
      return reducedOnce(result);
    }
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
    if constexpr (ENDS_IN_ONE) {
      return reduce(wideProduct(a.limbs, b.limbs));
    } else {
      return reducedOnce(looseProduct(a, b).limbs);
    }
  }

  // A product that may be too large by the modulus. It is good only as a factor of another product or of a square.
  static INLINE Field looseProduct(const Field &a, const Field &b) {
    return {reduceByRow([&](auto &columns, auto i) { columns.template addRow<i.VALUE>(a.limbs, b.limbs[i.VALUE]); })};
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
    if constexpr (ENDS_IN_ONE) {
      Wide sum = wideProduct(a, b);
      sum.add(wideProduct(c, d));
      return reduce(sum);
    } else {
      return reducedOnce(reduceByRow([&](auto &columns, auto i) {
        columns.template addRow<i.VALUE>(a, b[i.VALUE]);
        columns.template addRow<i.VALUE>(c, d[i.VALUE]);
      }));
    }
  }

private:
  // The scalar modulus is 2^64 k - 2^32 + 1.
  static constexpr bool ENDS_IN_ONE = M::NEGATIVE_INVERSE == 0xffffffff;

  // Clears each limb as soon as its row of products is in, which saves merging a double-width product. The rows share
  // their top limbs with the modulus's, so it takes the base field's three spare bits. The result is below twice the
  // modulus.
  template <class Rows> static INLINE Limbs<N> reduceByRow(Rows addRows) {
    static_assert(!ENDS_IN_ONE);
    Columns<2 * N> columns;
    repeat<N>([&](auto i) {
      addRows(columns, i);
      clearLimb<i.VALUE>(columns);
    });
    return upperLimbs(columns);
  }

  template <int LENGTH> static INLINE Limbs<N> upperLimbs(const Columns<LENGTH> &columns) {
    Limbs<N> sum = columns.byParity[0].template slice<LENGTH - N, N>();
    sum.add(columns.byParity[1].template slice<LENGTH - N, N>());
    return sum;
  }

  // Adds a multiple of the modulus that makes limb I zero, and returns the factor that it took.
  template <int I, int LENGTH> static INLINE u32 clearLimb(Columns<LENGTH> &columns) {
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
    } else if constexpr (I < N - 2) {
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
