// Sets of variables, and a witness on the card.
#pragma once
#include "field.cuh"

// Thirty-two variables of a set, and how many members come before them.
struct alignas(8) SetWord {
  u32 members, before;
};

// A variable's position among the members, or NONE.
INLINE u32 rankIn(const SetWord *set, u32 variable) {
  SetWord word = set[variable / 32];
  u32 bit = 1u << variable % 32;
  return word.members & bit ? word.before + __popc(word.members & (bit - 1)) : NONE;
}

// The variables that own a range of a query's bases. Without a set, every variable owns one.
struct BaseRange {
  const SetWord *set;
  u32 firstVariable, endVariable, firstRank;

  // Counted from the start of the range; NONE for a variable with no base in it.
  INLINE u32 baseOf(u32 variable) const {
    if (variable < firstVariable || variable >= endVariable) return NONE;
    if (set == nullptr) return variable - firstVariable;
    u32 rank = rankIn(set, variable);
    return rank == NONE ? NONE : rank - firstRank;
  }
};
