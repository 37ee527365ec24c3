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
INLINE Fr evaluateRow(const Matrix &matrix, const Witness &witness, const Row &row, bool present) {
  u32 firstTerm = matrix.rowStarts[row.templateRow], endTerm = matrix.rowStarts[row.templateRow + present];
  bool isLong = endTerm - firstTerm > LONG_ROW;
  Fr value = sumTerms(matrix, witness, row.frame, firstTerm, isLong ? 0 : endTerm, 1);
  u32 lane = threadIdx.x % 32;
  for (u32 waiting = __ballot_sync(~0u, isLong); waiting != 0; waiting &= waiting - 1) {
    u32 owner = __ffs(waiting) - 1;
    auto owners = [owner](u32 word) { return __shfl_sync(~0u, word, owner); };
    Frame frame{owners(row.frame.firstVariable), owners(row.frame.firstBinding), owners(row.frame.bindingCount)};
    u32 first = owners(firstTerm), end = owners(endTerm);
    Fr sum = warpSum(sumTerms(matrix, witness, frame, first + lane, end, 32));
    if (lane == owner) value = sum;
  }
  return value;
}

// Fills `out` with one matrix's product.
KERNEL(256, 4)
evaluate(const u32 *bits, const Fr *values, u32 inputs, u32 skipped, u32 firstRow, u32 endRow, const Matrix *matrix,
         Fr *out) {
  u32 number = firstRow + threadIndex();
  Row row = (*matrix)[min(number, endRow - 1)];
  Fr value = evaluateRow(*matrix, {bits, values, inputs, skipped}, row, number < endRow);
  if (number < endRow) out[number] = value;
}

// Fills `a` and `b`, and lowers `firstBad` to the first row where their product is not c. `matrices` holds A, B and C.
KERNEL(256, 3)
evaluateFactors(const u32 *bits, const Fr *values, u32 inputs, u32 skipped, u32 firstRow, u32 endRow,
                const Matrix *matrices, Fr *a, Fr *b, u32 *firstBad) {
  u32 number = firstRow + threadIndex();
  bool present = number < endRow;
  Row row = (*matrices)[min(number, endRow - 1)];
  Fr product = {};
#pragma unroll 1
  for (u32 side = 0; side < 3; side++) {
    Fr value = evaluateRow(matrices[side], {bits, values, inputs, skipped}, row, present);
    if (side < 2 && present) (side == 0 ? a : b)[number] = value;
    if (side == 2 && present && !(product - value).isZero()) atomicMin(firstBad, number);
    if (side == 0) product = value;
    if (side == 1) product = product * value;
  }
}

// A prepared key's scalars. `thetaA` becomes thetaA (b - beta) + (a - alpha) thetaB.
KERNEL(256, 3)
productRule(const u32 *bits, const Fr *values, u32 inputs, u32 skipped, u32 firstRow, u32 endRow,
            const Matrix *matrices, const Centre *centre, const Fr *thetaB, Fr *thetaA) {
  u32 number = firstRow + threadIndex();
  bool present = number < endRow;
  Row row = (*matrices)[min(number, endRow - 1)];
  Fr a = {}, b = {};
#pragma unroll 1
  for (u32 side = 0; side < 2; side++) {
    a = b;
    b = evaluateRow(matrices[side], {bits, values, inputs, skipped}, row, present);
  }
  if (!present) return;
  if (u32 index = centre->indexOf(row, number)) {
    Offset offset = centre->dictionary[index];
    a = a - offset.alpha;
    b = b - offset.beta;
  }
  Fr slopeA = b.isZero() ? b : thetaA[number], slopeB = a.isZero() ? a : thetaB[number];
  thetaA[number] = Fr::productSum(slopeA.limbs, b.limbs, a.limbs, slopeB.limbs);
}
