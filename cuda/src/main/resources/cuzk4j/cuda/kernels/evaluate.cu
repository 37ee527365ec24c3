// The product of a matrix and a witness.
#include "circuit.cuh"

// A row with more terms than this gets the whole warp.
constexpr u32 LONG_ROW = 16;

// `values` holds the inputs, and then the field variables from rank `inputs + skipped` on.
struct Witness {
  const u32 *bits;
  const Fr *values;
  u32 inputs, skipped;
};

INLINE Fr sumTerms(const Matrix &matrix, const Witness &witness, Frame frame, u32 first, u32 end, u32 stride) {
  Fr sum = Fr::zero();
  for (u32 i = first; i < end; i += stride) {
    Term term = matrix.terms[i];
    u32 variable = frame.resolve(term.variable, matrix.bindings);
    u32 bit = witness.bits[variable / 32] >> variable % 32 & 1;
    u32 rank = rankIn(matrix.fields, variable);
    bool isOne = bit || variable == 0;
    if (!isOne && rank == NONE) continue;
    Fr value = matrix.coefficients[term.coefficient];
    if (!isOne) {
      Fr field = witness.values[rank < witness.inputs ? rank : rank - witness.skipped];
      value = term.coefficient == 0 ? field : value * field;
    }
    sum = sum + value;
  }
  return sum;
}

INLINE Fr warpSum(Fr value) {
  for (u32 distance = 1; distance < 32; distance *= 2) {
    Fr other;
#pragma unroll
    for (int i = 0; i < Fr::N; i++) other.limbs[i] = __shfl_xor_sync(~0u, value.limbs[i], distance);
    value = value + other;
  }
  return value;
}

// The value of one row for each thread. The whole warp must call it, with `present` false where there is no row.
INLINE Fr evaluateRow(const Matrix &matrix, const Witness &witness, u32 number, bool present) {
  Row row = {};
  if (present) row = matrix[number];
  bool isLong = row.endTerm - row.firstTerm > LONG_ROW;
  Fr value = sumTerms(matrix, witness, row.frame, row.firstTerm, isLong ? 0 : row.endTerm, 1);
  u32 lane = threadIdx.x % 32;
  for (u32 waiting = __ballot_sync(~0u, isLong); waiting != 0; waiting &= waiting - 1) {
    u32 owner = __ffs(waiting) - 1;
    auto owners = [owner](u32 word) { return __shfl_sync(~0u, word, owner); };
    Frame frame{owners(row.frame.firstVariable), owners(row.frame.firstBinding), owners(row.frame.bindingCount)};
    u32 first = owners(row.firstTerm), end = owners(row.endTerm);
    Fr sum = warpSum(sumTerms(matrix, witness, frame, first + lane, end, 32));
    if (lane == owner) value = sum;
  }
  return value;
}

KERNEL(256, 4)
evaluate(const Matrix *matrix, const u32 *bits, const Fr *values, u32 inputs, u32 skipped, u32 firstRow, u32 endRow,
         Fr *out) {
  u32 row = firstRow + threadIndex();
  Fr value = evaluateRow(Matrix(*matrix), {bits, values, inputs, skipped}, row, row < endRow);
  if (row < endRow) out[row] = value;
}

// Lowers `firstBad` to the first row where a b differs from the matrix's value.
KERNEL(256, 4)
checkRows(const Matrix *matrix, const u32 *bits, const Fr *values, u32 inputs, u32 skipped, u32 firstRow, u32 endRow,
          const Fr *a, const Fr *b, u32 *firstBad) {
  u32 row = firstRow + threadIndex();
  Fr c = evaluateRow(Matrix(*matrix), {bits, values, inputs, skipped}, row, row < endRow);
  if (row < endRow && !(Fr(a[row]) * Fr(b[row]) - c).isZero()) atomicMin(firstBad, row);
}

// A prepared key's scalars. `thetaA` becomes thetaA b + (a - alpha) thetaB, where alpha is one on the `bitRows`.
KERNEL(256, 3)
productRule(const Matrix *matrixA, const u32 *bits, const Fr *values, u32 inputs, u32 skipped, u32 firstRow, u32 endRow,
            const Matrix *matrixB, const u32 *bitRows, const Fr *thetaB, Fr *thetaA) {
  u32 row = firstRow + threadIndex();
  bool present = row < endRow;
  Witness witness{bits, values, inputs, skipped};
  Fr a = evaluateRow(Matrix(*matrixA), witness, row, present);
  if (present && (*matrixA)[row].isIn(bitRows)) a = a - Fr::one();
  Fr b = evaluateRow(Matrix(*matrixB), witness, row, present);
  if (present) thetaA[row] = Fr(thetaA[row]) * b + a * Fr(thetaB[row]);
}
