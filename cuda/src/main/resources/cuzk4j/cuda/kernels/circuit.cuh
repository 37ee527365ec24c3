// The compiled circuit on the card: rows of templates, placed by instances.
#pragma once
#include "variables.cuh"

struct alignas(8) Term {
  u32 variable, coefficient;
};

struct alignas(16) Instance {
  u32 firstRow, templateRow, firstVariable, firstBinding;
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

// A row is this far at most from one whose instance is listed.
constexpr u32 ROWS_PER_HINT = 256;

// One of the three matrices. `instances` ends with an entry that marks the end of the rows and of the bindings.
struct Matrix {
  const Instance *instances;
  const u32 *instanceHints;
  const u32 *bindings;
  const Fr *coefficients; // Entry 0 is one.
  const SetWord *fields;
  const u32 *rowStarts; // For the rows of all templates, one after another.
  const Term *terms;

  // The same in all three.
  INLINE Row operator[](u32 row) const {
    u32 i = instanceHints[row / ROWS_PER_HINT];
    Instance instance = instances[i], next = instances[i + 1];
    while (next.firstRow <= row) instance = next, next = instances[++i + 1];
    return {i,
            instance.templateRow + (row - instance.firstRow),
            {instance.firstVariable, instance.firstBinding, next.firstBinding - instance.firstBinding}};
  }
};
