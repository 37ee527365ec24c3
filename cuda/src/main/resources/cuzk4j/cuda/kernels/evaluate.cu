// The products of the matrices and a witness. Each has two kernels, which share out the rows as `RowWork` says.
// `matrices` holds A, B and C.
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

// A thread's row in the kernels that look rows up. Without an outcome, it has nothing to do.
struct LookedUp {
  u32 number = threadIndex();
  Row row = {};
  const Outcome *outcome = nullptr;
  bool satisfied = true;

  INLINE LookedUp(const Matrix &matrix, const RowWork &work, const u32 *bits, u32 rows) {
    if (number >= rows) return;
    row = matrix.rows[number];
    Lookup lookup = work.lookups[row.templateRow];
    u32 table = lookup.half(TABLE_BITS), pattern = 0;
    if (table == NO_TABLE) return;
#pragma unroll
    for (u32 i = 0; i < TABLE_BITS; i++) {
      u32 variable = row.frame.resolve(lookup.half(i), matrix.bindings);
      pattern |= (bits[variable / 32] >> variable % 32 & 1) << i;
    }
    outcome = work.outcomes + (table << TABLE_BITS | pattern);
    satisfied = lookup.satisfied >> pattern & 1;
  }
};

// A thread's row in the kernels that sum rows. A thread without one still helps its warp.
struct Summed {
  Row row;
  u32 number;
  bool present;

  INLINE Summed(const Matrix &matrix, const RowWork &work, u32 firstSlot, u32 endSlot) {
    u32 slot = firstSlot + threadIndex();
    row = work.slots[min(slot, endSlot - 1)];
    u32 templateRow = work.rowOfSlot[row.templateRow];
    present = slot < endSlot && templateRow != NONE;
    row.templateRow = present ? templateRow : 0;
    number = matrix.rows.numberOf(row);
  }
};

// Fills `a` and `b`, and lowers `firstBad` to the first row where their product is not c.
KERNEL(256, 4)
lookUpFactors(const Matrix *matrices, const RowWork *work, const u32 *bits, u32 rows, Fr *a, Fr *b, u32 *firstBad) {
  LookedUp own(*matrices, *work, bits, rows);
  if (own.outcome == nullptr) return;
  Fr left = own.outcome->a, right = own.outcome->b;
  a[own.number] = left;
  b[own.number] = right;
  if (!own.satisfied) atomicMin(firstBad, own.number);
}

KERNEL(256, 3)
sumFactors(const Matrix *matrices, const RowWork *work, const u32 *bits, const Fr *values, u32 inputs, u32 skipped,
           u32 firstSlot, u32 endSlot, Fr *a, Fr *b, u32 *firstBad) {
  Summed own(*matrices, *work, firstSlot, endSlot);
  Fr product = {};
#pragma unroll 1
  for (u32 side = 0; side < 3; side++) {
    Fr value = evaluateRow(matrices[side], {bits, values, inputs, skipped}, own.row, own.present);
    if (side < 2 && own.present) (side == 0 ? a : b)[own.number] = value;
    if (side == 2 && own.present && !(product - value).isZero()) atomicMin(firstBad, own.number);
    if (side == 0) product = value;
    if (side == 1) product = product * value;
  }
}

// Fills `c`.
KERNEL(256, 4) lookUpProduct(const Matrix *matrices, const RowWork *work, const u32 *bits, u32 rows, Fr *c) {
  LookedUp own(*matrices, *work, bits, rows);
  if (own.outcome != nullptr) c[own.number] = own.outcome->c;
}

KERNEL(256, 4)
sumProduct(const Matrix *matrices, const RowWork *work, const u32 *bits, const Fr *values, u32 inputs, u32 skipped,
           u32 firstSlot, u32 endSlot, Fr *c) {
  Summed own(*matrices, *work, firstSlot, endSlot);
  Fr value = evaluateRow(matrices[2], {bits, values, inputs, skipped}, own.row, own.present);
  if (own.present) c[own.number] = value;
}

// A prepared key's scalar for one row: thetaA becomes thetaA (b - beta) + (a - alpha) thetaB.
INLINE void productRule(const Centre &centre, const Row &row, u32 number, Fr a, Fr b, const Fr *thetaB, Fr *thetaA) {
  if (u32 index = centre.indexOf(row, number)) {
    Offset offset = centre.dictionary[index];
    a = a - offset.alpha;
    b = b - offset.beta;
  }
  Fr slopeA = b.isZero() ? b : thetaA[number], slopeB = a.isZero() ? a : thetaB[number];
  thetaA[number] = a.isZero() && b.isZero() ? a : Fr::productSum(slopeA.limbs, b.limbs, a.limbs, slopeB.limbs);
}

KERNEL(256, 4)
lookUpRule(const Matrix *matrices, const RowWork *work, const u32 *bits, u32 rows, const Centre *centre,
           const Fr *thetaB, Fr *thetaA) {
  LookedUp own(*matrices, *work, bits, rows);
  if (own.outcome != nullptr) productRule(*centre, own.row, own.number, own.outcome->a, own.outcome->b, thetaB, thetaA);
}

KERNEL(256, 3)
sumRule(const Matrix *matrices, const RowWork *work, const u32 *bits, const Fr *values, u32 inputs, u32 skipped,
        u32 firstSlot, u32 endSlot, const Centre *centre, const Fr *thetaB, Fr *thetaA) {
  Summed own(*matrices, *work, firstSlot, endSlot);
  Fr a = {}, b = {};
#pragma unroll 1
  for (u32 side = 0; side < 2; side++) {
    a = b;
    b = evaluateRow(matrices[side], {bits, values, inputs, skipped}, own.row, own.present);
  }
  if (own.present) productRule(*centre, own.row, own.number, a, b, thetaB, thetaA);
}
