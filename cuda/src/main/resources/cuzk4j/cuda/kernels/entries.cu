// Prepares scalars for the sort: which base goes to which bucket.
#include "digits.cuh"
#include "variables.cuh"

// Brings scalars into the form of digits.cuh, in place.
KERNEL(PLANE, 1) recodeScalars(Fr *scalars, u32 total) {
  u32 i = threadIndex();
  Limbs<8> scalar = {};
  if (i < total) scalar = scalars[i].toInteger();
  if (scalar[7] >> 30) scalar.subtract(ScalarModulus::modulus());
  scalar.add(scalar);
  __syncthreads();
  if (i >= total) return;
#pragma unroll
  for (u32 limb = 0; limb < 8; limb++) reinterpret_cast<u32 *>(scalars)[limbPlace(i, limb, total)] = scalar[limb];
}

// The scalars whose count is kept together, as in NonZeros.java.
constexpr u32 COUNTED_TILE = 8192;

// Counts the scalars of each tile that are not zero. Each warp takes 32 neighbours, in every `stride`-th such run.
KERNEL(256, 1) countNonZeros(const Fr *scalars, u32 total, u32 stride, u32 *counts) {
  u32 lane = threadIdx.x % 32, i = (threadIndex() - lane) * stride + lane;
  u32 found = __ballot_sync(~0u, i < total && !Fr(scalars[i]).isZero());
  if (lane == 0 && found != 0) atomicAdd(counts + i / COUNTED_TILE, __popc(found));
}

// Copies the scalars from `first` to `end` that are not zero, in any order. The chunk has `bases` of them from number
// `firstBase` on, and the others get no base. `taken` counts the copies, from zero.
KERNEL(256, 1)
gatherNonZeros(const Fr *scalars, u32 first, u32 end, u32 firstBase, u32 bases, u32 *taken, Fr *out, u32 *baseOf) {
  u32 i = first + threadIndex();
  Fr scalar = i < end ? scalars[i] : Fr::zero();
  if (scalar.isZero()) return;
  u32 place = atomicAdd(taken, 1);
  out[place] = scalar;
  baseOf[place] = i - firstBase < bases ? i - firstBase : NONE;
}

// One entry for each base of a range. Its bucket is the pattern of its variable's bits across the witnesses, which lie
// `words` apart.
KERNEL(256, 1)
patternEntries(const SetWord *set, u32 firstVariable, u32 endVariable, u32 firstRank, const u32 *bits, u32 words,
               u32 witnesses, Entry *entries) {
  u32 variable = firstVariable + threadIndex();
  u32 base = BaseRange{set, firstVariable, endVariable, firstRank}.baseOf(variable);
  if (base == NONE) return;
  u32 pattern = 0;
  for (u32 w = 0; w < witnesses; w++) pattern |= (bits[w * words + variable / 32] >> variable % 32 & 1) << w;
  entries[base] = {pattern == 0 ? NONE : pattern, base};
}

// The base, or NONE, of each field variable of a range. The first of them has rank `firstField` among the fields.
KERNEL(256, 1)
fieldBases(const SetWord *set, u32 firstVariable, u32 endVariable, u32 firstRank, const SetWord *fields, u32 firstField,
           u32 *baseOf) {
  u32 variable = firstVariable + threadIndex();
  if (variable >= endVariable) return;
  u32 field = rankIn(fields, variable);
  if (field != NONE)
    baseOf[field - firstField] = BaseRange{set, firstVariable, endVariable, firstRank}.baseOf(variable);
}
