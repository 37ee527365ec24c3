// Turns scalars into entries: which base goes to which bucket.
#include "sorted.cuh"
#include "variables.cuh"

// Signed digits of `count` scalars, for windows `firstWindow` to `endWindow`, one list of entries after another. The
// first `wide` windows have `bits` + 1 bits and the rest `bits`, 255 in all; their buckets follow each other from
// `firstBucket`. Without `baseOf`, scalar i belongs to base i.
KERNEL(256, 1)
digitEntries(const Fr *scalars, const u32 *baseOf, u32 count, u32 bits, u32 wide, u32 firstWindow, u32 endWindow,
             u32 firstBucket, Entry *entries) {
  u32 i = threadIndex();
  if (i >= count) return;
  u32 base = baseOf == nullptr ? i : baseOf[i];
  Limbs<8> scalar = {};
  if (base != NONE) scalar = scalars[i].toInteger();
  // The top digit has nowhere to carry to, so a scalar of 255 bits is replaced by its negative.
  if (scalar[7] >> 30) {
    scalar = negated(Fr{scalar}).limbs;
    base ^= NEGATE;
  }
  // Booth's recoding: a digit depends only on its own bits and on the one below them, which doubling supplies for the
  // first.
  scalar.add(scalar);
  for (u32 window = firstWindow; window < endWindow; window++) {
    u32 width = bits + (window < wide);
    u32 raw = scalar.bits(window * bits + min(window, wide), width + 1);
    bool negative = raw >> width;
    u32 digit = negative ? (1u << width) - (raw + 1) / 2 : (raw + 1) / 2;
    entries[(window - firstWindow) * count + i] = {digit == 0 ? NONE : firstBucket + digit - 1,
                                                   negative ? base ^ NEGATE : base};
    firstBucket += 1u << (width - 1);
  }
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
