// The compiled circuit on the card: rows of templates, placed by instances.
#pragma once
#include "variables.cuh"

struct alignas(8) Term {
  u32 variable, coefficient;
};

struct alignas(16) Instance {
  u32 firstItem, templateItem, firstVariable, firstBinding;
};

// What turns a template's variables into the circuit's.
struct Frame {
  u32 firstVariable, firstBinding, bindingCount;

  INLINE u32 resolve(u32 local, const u32 *bindings) const {
    if (local > bindingCount) return firstVariable + (local - 1 - bindingCount);
    return local == 0 ? 0 : bindings[firstBinding + local - 1];
  }
};

struct Row {
  u32 instance, templateRow;
  Frame frame;
};

// What a prepared key subtracts from the two factors of a row.
struct Offset {
  Fr alpha, beta;
};

// The offsets of all rows.
struct Centre {
  const u32 *shifts; // For each instance: what takes the numbers of its rows to their places in `indexes`.
  const unsigned short *indexes;
  const Offset *dictionary; // Entry 0 is zero.

  INLINE u32 indexOf(const Row &row, u32 number) const { return indexes[number + shifts[row.instance]]; }
};

// An item is this far at most from one whose instance is listed.
constexpr u32 ITEMS_PER_HINT = 256;

// Numbers the items of all instances, such as their rows. `instances` ends with an entry that marks the end of the
// items and of the bindings.
struct Placement {
  const Instance *instances;
  const u32 *hints;

  // Its `templateRow` counts the items of all templates, one after another.
  INLINE Row operator[](u32 item) const {
    u32 i = hints[item / ITEMS_PER_HINT];
    Instance instance = instances[i], next = instances[i + 1];
    while (next.firstItem <= item) instance = next, next = instances[++i + 1];
    return {i,
            instance.templateItem + (item - instance.firstItem),
            {instance.firstVariable, instance.firstBinding, next.firstBinding - instance.firstBinding}};
  }

  INLINE u32 numberOf(const Row &row) const {
    Instance instance = instances[row.instance];
    return instance.firstItem + (row.templateRow - instance.templateItem);
  }
};

// One of the three matrices.
struct Matrix {
  Placement rows; // The same in all three.
  const u32 *bindings;
  const Fr *coefficients; // Entry 0 is one.
  const SetWord *fields;
  const u32 *rowStarts; // For the rows of all templates, one after another.
  const Term *terms;
};

// As in TruthTables.java.
constexpr u32 TABLE_BITS = 5;
constexpr u32 NO_TABLE = 0xffff;

// A template's row, if it reads only a few bits.
struct alignas(16) Lookup {
  u32 halves[3]; // Of 16 bits each: the row's bits in the template's numbering, and then its table.
  u32 satisfied; // A bit for each pattern.

  INLINE u32 half(u32 index) const { return halves[index / 2] >> index % 2 * 16 & 0xffff; }
};

struct Outcome {
  Fr a, b, c;
};

// Rows that have a truth table are looked up. The others are summed, and each has one or more slots for that.
struct RowWork {
  Placement slots;
  const u32 *rowOfSlot; // From the templates' slots to their rows. NONE in all but the first of a row's slots.
  const Lookup *lookups;
  const Outcome *outcomes; // By table and pattern.
};
