// Transforms of points, for deriving a prepared key. Tile.java in groth16 defines the levels and their factors.
#include "multiple.cuh"

constexpr int THREADS = 128;
constexpr int BLOCKS = 3;
// The powers of the root come from two tables: the first 2^LOW_BITS, and then every 2^LOW_BITS-th.
constexpr u32 LOW_BITS = 14;

struct Tile {
  u32 logSize, firstLevel, levels, logLanes, firstLane, second;

  INLINE u32 position(u32 point) const {
    u32 element = point >> logLanes, lane = firstLane + (point & ((1u << logLanes) - 1));
    return second ? (reverseBits(lane, firstLevel) << levels) + element : (element << (logSize - levels)) + lane;
  }
};

// What a point is multiplied by at the end of a level: a quarter turn, or a power of the root and perhaps the scale.
struct Factor {
  u32 exponent = 0;
  bool scaled = false, quarterTurn = false;

  INLINE Factor(const Tile &tile, u32 level, u32 point) {
    u32 position = tile.position(point), logBlock = tile.logSize - level;
    u32 block = position >> logBlock, half = 1u << (logBlock - 1), offset = position & (half - 1);
    bool upper = position & half;
    if (__ffs(~block) % 2 == 0) {
      exponent = (upper ? 3 : 1) * offset << (level - 1);
      scaled = block == 1;
    } else if (half == 1) {
      scaled = block == 0;
    } else {
      quarterTurn = upper && offset >= half / 2;
    }
  }
};

// Replaces p and q by p + q and p - q. Over a common Z, the two chords share most of their products.
static OUTLINE void butterfly(Point &p, Point &q) {
  if (q.z.isZero()) {
    q = p;
    return;
  }
  if (p.z.isZero()) {
    p = q;
    q.y = negated(q.y);
    return;
  }
  Coordinate pp = p.z.squared(), qq = q.z.squared();
  Coordinate px = p.x * qq, py = p.y * (qq * q.z), qx = q.x * pp, qy = q.y * (pp * p.z), run = qx - px;
  if (run.isZero()) {
    Point doubledP = p;
    twice(doubledP);
    bool equal = (qy - py).isZero();
    p = equal ? doubledP : Point{};
    q = equal ? Point{} : doubledP;
    return;
  }
  Coordinate z = p.z * q.z * run, square = run.squared();
  px = px * square;
  qx = qx * square;
  Coordinate drop = py * (qx - px);
  auto chord = [&](const Coordinate &rise) {
    Coordinate x = rise.squared() - px - qx;
    return Point{x, rise * (px - x) - drop, z};
  };
  p = chord(qy - py);
  q = chord(negated(qy + py));
}

KERNEL(THREADS, 1) pointsFromAffine(const Affine<Coordinate> *affine, u32 count, Point *points) {
  u32 i = threadIndex();
  if (i >= count) return;
  Affine<Coordinate> point = affine[i];
  points[i] = {point.x, point.y, point.isInfinity() ? Coordinate::zero() : Coordinate::one()};
}

KERNEL(THREADS, BLOCKS) pointsToAffine(const Point *points, u32 count, Affine<Coordinate> *affine) {
  u32 i = threadIndex();
  if (i >= count) return;
  Coordinate scale = inverse(points[i].z), square = scale.squared();
  affine[i] = {points[i].x * square, points[i].y * (square * scale)};
}

// Adds the points from `kept` on to the first ones.
KERNEL(THREADS, BLOCKS) foldPoints(Point *points, u32 kept, u32 count) {
  u32 i = threadIndex();
  if (kept + i < count) butterfly(points[i], points[kept + i]);
}

// The sums and differences of one level. It lists the points that need a factor, so that the threads that multiply
// all have work: those for a power of the root from the start of `list`, and those for a quarter turn from its end.
KERNEL(THREADS, BLOCKS)
pointButterflies(Point *points, const Tile *tile, u32 level, u32 *list, u32 *listed) {
  u32 pair = threadIndex(), size = 1u << (tile->levels + tile->logLanes), half = size >> (level - tile->firstLevel + 1);
  if (pair >= size / 2) return;
  u32 low = pair + (pair & (0 - half));
  butterfly(points[low], points[low + half]);
  for (u32 point = low; point <= low + half; point += half) {
    if (points[point].z.isZero()) continue;
    Factor factor(*tile, level, point);
    if (factor.quarterTurn) {
      list[size - 1 - atomicAdd(listed + 1, 1u)] = point;
    } else if (factor.scaled || factor.exponent != 0) {
      list[atomicAdd(listed, 1u)] = point;
    }
  }
}

KERNEL(THREADS, 1)
pointTwiddles(const Tile *tile, u32 level, const u32 *list, u32 count, const Fr *powers, const Fr *scale, Fr *scalars) {
  u32 i = threadIndex();
  if (i >= count) return;
  Factor factor(*tile, level, list[i]);
  u32 low = factor.exponent & ((1u << LOW_BITS) - 1), high = factor.exponent >> LOW_BITS;
  Fr twiddle = powers[low] * powers[(1u << LOW_BITS) + high];
  scalars[i] = factor.scaled ? twiddle * *scale : twiddle;
}

KERNEL(THREADS, 1) pointPositions(const Tile *tile, u32 first, u32 count, Fr *scalars) {
  u32 i = threadIndex();
  if (i < count) scalars[i] = Fr::fromInteger({{tile->position(first + i)}});
}

// Without a list, it takes the first points.
KERNEL(THREADS, BLOCKS) multiplyPoints(Point *points, const u32 *list, const Fr *scalars, u32 count) {
  u32 i = threadIndex();
  if (i < count) multiply(points[list ? list[i] : i], scalars[i]);
}

KERNEL(THREADS, BLOCKS) turnPoints(Point *points, const u32 *list, u32 count, u32 negative) {
  u32 i = threadIndex();
  if (i < count) turnQuarter(points[list[i]], negative);
}
