// The scalars of a seeded set-up.
#include "circuit.cuh"

// out[i] = factor base^i, where `constants` holds factor and base.
KERNEL(256, 1) powers(const Fr *constants, u32 count, Fr *out) {
  u32 threads = gridDim.x * blockDim.x;
  Fr value = constants[0] * power(constants[1], threadIndex()), step = power(constants[1], threads);
  for (u32 i = threadIndex(); i < count; i += threads, value = value * step) out[i] = value;
}

// out[(w << bits) + d] = d 2^(bits w): the scalars of a fixed-base table.
KERNEL(256, 1) windowMultiples(u32 bits, u32 count, Fr *out) {
  u32 i = threadIndex();
  if (i < count) out[i] = Fr::fromInteger({{i % (1u << bits)}}) * power(doubled(Fr::one()), (i >> bits) * bits);
}

// A sum that threads add to at once: each limb is totalled by itself, and carries wait until the end.
struct Total {
  u64 limbs[Fr::N];

  INLINE void add(const Fr &value) {
#pragma unroll
    for (int i = 0; i < Fr::N; i++) atomicAdd(limbs + i, u64(value.limbs[i]));
  }

  INLINE Fr value() const {
    Fr::Wide whole;
    u64 carry = 0;
#pragma unroll
    for (int i = 0; i < 2 * Fr::N; i++) {
      if (i < Fr::N) carry += limbs[i % Fr::N];
      whole[i] = u32(carry);
      carry >>= 32;
    }
    return Fr::fromInteger(Fr::reduce(whole).limbs);
  }
};

// The constant one is in most rows, so its column is spread over this many totals, which come before the others.
constexpr u32 STRIPES = 1024;

// The transposed product: adds scale weights[row] coefficient to the total of each term's variable, if it is in range.
KERNEL(256, 1)
addColumns(const SetWord *set, u32 firstVariable, u32 endVariable, u32 firstRank, const Matrix *matrix,
           const Fr *weights, const Fr *scale, u32 firstRow, u32 endRow, Total *totals) {
  u32 number = firstRow + threadIndex();
  if (number >= endRow) return;
  Row row = matrix->rows[number];
  Fr weight = weights[number] * *scale;
  for (u32 i = matrix->rowStarts[row.templateRow]; i < matrix->rowStarts[row.templateRow + 1]; i++) {
    Term term = matrix->terms[i];
    u32 variable = row.frame.resolve(term.variable, matrix->bindings);
    u32 base = BaseRange{set, firstVariable, endVariable, firstRank}.baseOf(variable);
    if (base != NONE)
      totals[variable == 0 ? number % STRIPES : STRIPES + base].add(weight *
                                                                    Fr(matrix->coefficients[term.coefficient]));
  }
}

// The stripes are zero unless the range starts with the constant one. `addends` may be absent.
KERNEL(256, 1) readTotals(const Total *totals, u32 count, const Fr *addends, Fr *out) {
  u32 i = threadIndex();
  if (i >= count) return;
  Fr sum = addends == nullptr ? Fr::zero() : addends[i];
  for (u32 total = i == 0 ? 0 : STRIPES + i; total <= STRIPES + i; total++) sum = sum + totals[total].value();
  out[i] = sum;
}

// Multiplies each row's value by its beta, or else by its alpha. The padding has neither.
KERNEL(256, 1) timesOffsets(const Matrix *matrix, const Centre *centre, u32 byBeta, u32 rows, u32 size, Fr *values) {
  u32 number = threadIndex();
  if (number >= size) return;
  Offset offset = centre->dictionary[number < rows ? centre->indexOf(matrix->rows[number], number) : 0];
  values[number] = values[number] * (byBeta ? offset.beta : offset.alpha);
}

INLINE void swapIfBefore(Fr *values, u32 i, u32 j) {
  if (i >= j) return;
  Fr first = values[i];
  values[i] = values[j];
  values[j] = first;
}

// Changes between natural and bit-reversed order, in place.
KERNEL(256, 1) swapReversed(Fr *values, u32 logSize) {
  if (threadIndex() >> logSize == 0) swapIfBefore(values, threadIndex(), reverseBits(threadIndex(), logSize));
}

// Exchanges the values at each root of unity and at its inverse.
KERNEL(256, 1) mirror(Fr *values, u32 size) {
  if (threadIndex() > 0 && threadIndex() < size) swapIfBefore(values, threadIndex(), size - threadIndex());
}
