// Points of y^2 = x^3 + b over a field F. Formulas are from the Explicit-Formulas Database, "XYZZ coordinates for short
// Weierstrass curves". In both forms all-zero memory is infinity. Neither group has a point with x = 0 or y = 0.
#pragma once
#include "inverse.cuh"

template <class F> struct Affine {
  F x, y;

  INLINE bool isInfinity() const { return x.isZero(); }
};

// The form in which results go to the host: (x / z^2, y / z^3).
template <class F> struct Jacobian {
  F x, y, z;
};

// (x / zz, y / zzz), with zz^3 = zzz^2.
template <class F> struct Xyzz {
  F x, y, zz, zzz;

  static INLINE Xyzz of(const Affine<F> &point) {
    return point.isInfinity() ? Xyzz{} : Xyzz{point.x, point.y, F::one(), F::one()};
  }

  INLINE bool isInfinity() const { return zz.isZero(); }

  // dbl-2008-s-1: 6 M + 3 S.
  OUTLINE void twice() {
    F u = doubled(y), v = u.squared(), w = u * v, s = x * v, xx = x.squared(), m = doubled(xx) + xx;
    x = m.squared() - doubled(s);
    y = F::crossDifference(m, s - x, w, y);
    zz = zz * v;
    zzz = zzz * w;
  }

  // madd-2008-s: 8 M + 2 S.
  INLINE void add(const Affine<F> &other) {
    if (other.isInfinity()) return;
    if (isInfinity()) {
      *this = of(other);
      return;
    }
    F p = other.x * zz - x, r = other.y * zzz - y;
    finishSum(p, r);
  }

  // add-2008-s: 12 M + 2 S. Both points are brought to one denominator, and the mixed formula does the rest.
  OUTLINE void add(const Xyzz &other) {
    if (other.isInfinity()) return;
    if (isInfinity()) {
      *this = other;
      return;
    }
    Xyzz sum{x * other.zz, y * other.zzz, zz * other.zz, zzz * other.zzz};
    sum.finishSum(other.x * zz - sum.x, other.y * zzz - sum.y);
    *this = sum;
  }

  INLINE Affine<F> toAffine() const {
    F scale = inverse(zzz);
    return {x * (scale * zz).squared(), y * scale};
  }

  INLINE Jacobian<F> toJacobian() const { return {x * zz.squared(), y * zzz.squared(), zzz}; }

private:
  // p and r are the other point's x and y less ours, over our denominators.
  INLINE void finishSum(const F &p, const F &r) {
    if (p.isZero()) {
      // The call takes a copy, so that this point can stay in registers.
      Xyzz result = *this;
      result.twice();
      *this = r.isZero() ? result : Xyzz{};
      return;
    }
    F pp = p.squared(), ppp = p * pp, q = x * pp;
    zz = zz * pp;
    zzz = zzz * ppp;
    x = r.squared() - ppp - doubled(q);
    y = F::crossDifference(r, q - x, y, ppp);
  }
};
