// Multiples of any point of G1. All threads of a warp take the same steps, whatever their scalars are.
//
// With z the curve's parameter, zeta = z^2 is a sixth root of unity among the scalars, and multiplying by it is cheap:
// zeta (x, y) = (beta x, -y). A scalar is written as a + b zeta with a and b of 127 bits, and then in base 8. Each of
// the 63 digits that are not zero is one of eleven numbers times a power of zeta, so a table of eleven points serves 43
// rounds of three doublings and one addition.
//
// The formulas never use the curve's constant. So points that share a Z count as affine points of a scaled curve, and
// their Z is multiplied in at the end. That makes every addition a mixed one without any inversion.
#pragma once
#include "compact.cuh"
#include "curve.cuh"

using Coordinate = CompactFp;
using Point = Jacobian<Coordinate>;

INLINE Coordinate halved(Coordinate value) {
  Limbs<12> &limbs = value.value.limbs;
  limbs.add(BaseModulus::modulus().masked(0 - (limbs[0] & 1)));
#pragma unroll
  for (int i = 0; i < 12; i++) limbs[i] = limbs[i] >> 1 | (i < 11 ? limbs[(i + 1) % 12] << 31 : 0);
  return value;
}

// The tangent's formula with Z halved, which leaves few additions: 2 M + 3 S and one pair of products.
INLINE void twice(Point &point) {
  Coordinate xx = point.x.squared(), slope = xx + halved(xx), yy = point.y.squared(), xyy = point.x * yy;
  point.z = point.z * point.y;
  point.x = slope.squared() - xyy - xyy;
  point.y = Coordinate::crossDifference(slope, xyy - point.x, yy, yy);
}

// madd-2004-hmv: 8 M + 3 S. (x, y) is not infinity. Returns the factor by which Z grew, if there was a chord.
INLINE Coordinate add(Point &point, const Coordinate &x, const Coordinate &y) {
  if (point.z.isZero()) {
    point = {x, y, Coordinate::one()};
    return {};
  }
  Coordinate zz = point.z.squared(), run = x * zz - point.x, rise = y * (zz * point.z) - point.y;
  if (run.isZero() && rise.isZero()) {
    twice(point);
    return {};
  }
  point.z = point.z * run;
  Coordinate square = run.squared(), cube = square * run, foot = square * point.x;
  point.x = rise.squared() - cube - foot - foot;
  point.y = Coordinate::crossDifference(rise, foot - point.x, point.y, cube);
  return run;
}

namespace zeta {

constexpr int ENTRIES = 11;
constexpr int MOST_DIGITS = 44;

// a + b zeta, where zeta^2 = zeta - 1.
struct Number {
  int a, b;

  constexpr Number turned() const { return {-b, a + b}; }
};

// A number, and how to get its multiple: the table's entry, turned so many times by zeta.
struct Digit {
  signed char a, b, entry, turns;
};

struct Digits {
  // The table's numbers, as a walk from 1: each is the last one plus zeta to this power.
  signed char steps[ENTRIES] = {0, 1, 5, 1, 2, 2, 1, 5, 5, 5, 1};
  // The digit for each (a mod 8) + 8 (b mod 8).
  Digit byResidue[64] = {};

  constexpr Digits() {
    Number entry{0, 0};
    for (signed char i = 0; i < ENTRIES; i++) {
      Number step{1, 0};
      for (int turn = 0; turn < steps[i]; turn++) step = step.turned();
      entry = {entry.a + step.a, entry.b + step.b};
      for (signed char turns = 0; turns < 6; turns++, entry = entry.turned()) {
        using Byte = signed char;
        byResidue[(entry.a & 7) + 8 * (entry.b & 7)] = {Byte(entry.a), Byte(entry.b), i, turns};
      }
    }
  }
};

constexpr Digits DIGITS;

INLINE Coordinate beta() {
  return {{{{0x798a64e8, 0x30f1361b, 0x7ece5a2a, 0xf3b8ddab, 0xc61577f7, 0x16a8ca3a, 0x74fd029b, 0xc26a2ff8, 0x60701c6e,
             0x3636b766, 0x241b6160, 0x051ba4ab}}}};
}

// A point and beta times its x. While the table is made, `other` holds a ratio of two Zs instead.
struct Entry {
  Coordinate x, other, y;

  // Of the point times zeta^turns. The three cube roots of unity add up to zero.
  INLINE Coordinate turnedX(int turns) const {
    return turns % 3 == 0 ? x : turns % 3 == 1 ? other : negated(x + other);
  }

  INLINE Coordinate turnedY(int turns) const { return turns % 2 == 0 ? y : negated(y); }
};

// In two's complement: (value - digit) / 8.
INLINE void dropDigit(Limbs<5> &value, int digit) {
  u32 sign = digit >> 31;
  value.subtract(Limbs<5>{{u32(digit), sign, sign, sign, sign}});
#pragma unroll
  for (int i = 0; i < 4; i++) value[i] = value[i] >> 3 | value[i + 1] << 29;
  value[4] = i32(value[4]) >> 3;
}

// Writes the residues of a scalar's digits, lowest first, and returns their number. A short scalar has few.
INLINE int recode(const Fr &scalar, unsigned char *residues) {
  const Limbs<4> divisor{{0x00000000, 0x00000001, 0x0001a402, 0xac45a401}};
  const Limbs<4> half{{0x80000000, 0x00000000, 0x8000d201, 0x5622d200}};
  // half + half zeta. Adding it before the division, and taking it off a and b after, centres them on zero.
  const Fr offset{{{0x093011d1, 0x92d9090c, 0x9d6c4474, 0xa8df196e, 0xc3c3c9a1, 0x8eb776e8, 0xbd9250a3, 0x0d91c5e2}}};

  // Long division by zeta: the quotient's bits come in below as the dividend's move up into the remainder.
  Limbs<9> both = (scalar + offset).toInteger().slice<0, 9>();
#pragma unroll 1
  for (int bit = 0; bit < 128; bit++) {
    both.add(both);
    Limbs<9> less = both;
    bool fits = !less.subtract<4>(divisor);
    less[0] |= 1;
    if (fits) both = less;
  }
  Limbs<5> a = both.slice<4, 5>(), b = both.slice<0, 4>().slice<0, 5>();
  a.subtract(half);
  b.subtract(half);

  int count = 0;
  for (; count < MOST_DIGITS && !(a.isZero() && b.isZero()); count++) {
    residues[count] = (a[0] & 7) + 8 * (b[0] & 7);
    Digit digit = DIGITS.byResidue[residues[count]];
    dropDigit(a, digit.a);
    dropDigit(b, digit.b);
  }
  return count;
}

// Fills the table for the affine point (x, y), and returns the Z that its entries share.
INLINE Coordinate fill(Entry *table, const Coordinate &x, const Coordinate &y) {
  table[0] = {x, x * beta(), y};
  Point walk{x, y, Coordinate::one()};
#pragma unroll 1
  for (int i = 1; i < ENTRIES; i++) {
    table[i].other = add(walk, table[0].turnedX(DIGITS.steps[i]), table[0].turnedY(DIGITS.steps[i]));
    table[i].x = walk.x;
    table[i].y = walk.y;
  }
  Coordinate scale = table[ENTRIES - 1].other;
  table[ENTRIES - 1].other = walk.x * beta();
#pragma unroll 1
  for (int i = ENTRIES - 2; i >= 0; i--) {
    Coordinate square = scale.squared();
    table[i].x = table[i].x * square;
    table[i].y = table[i].y * (square * scale);
    if (i > 0) scale = scale * table[i].other;
    table[i].other = table[i].x * beta();
  }
  return scale;
}

} // namespace zeta

INLINE void multiply(Point &point, const Fr &scalar) {
  if (point.z.isZero()) return;
  unsigned char residues[zeta::MOST_DIGITS];
  zeta::Entry table[zeta::ENTRIES];
  int count = zeta::recode(scalar, residues);
  point.z = point.z * zeta::fill(table, point.x, point.y);
  Point sum = {};
#pragma unroll 1
  for (int i = count - 1; i >= 0; i--) {
#pragma unroll 1
    for (int bit = 0; bit < 3 && i < count - 1; bit++) twice(sum);
    if (residues[i] == 0) continue;
    zeta::Digit digit = zeta::DIGITS.byResidue[residues[i]];
    add(sum, table[digit.entry].turnedX(digit.turns), table[digit.entry].turnedY(digit.turns));
  }
  point = {sum.x, sum.y, sum.z * point.z};
}

// Times |z|^3, a fourth root of unity, or times its negative. z has only six bits set, so this takes a third of the
// time.
INLINE void turnQuarter(Point &point, bool negative) {
  constexpr u64 Z = 0xd201000000010000;
  Point sum{point.x, point.y, Coordinate::one()};
#pragma unroll 1
  for (int bit = 62; bit >= 0; bit--) {
    twice(sum);
    if (Z >> bit & 1) add(sum, point.x, point.y);
  }
  point = {sum.x * zeta::beta(), negative ? sum.y : negated(sum.y), sum.z * point.z};
}
