// The kernels of one group. The including file defines the field F, curveConstant(), NAME(kernel), and how many blocks
// of the two kinds of addition share a multiprocessor.
#include "buckets.cuh"
#include "encoding.cuh"
#include "pairs.cuh"

using C = Compact<F>;

constexpr int THREADS = 128;

// The first round of affine additions over one slice of the sorted list.
KERNEL(THREADS, PAIR_BLOCKS)
NAME(addBasePairs)(const Affine<F> *bases, const u32 *sorted, const u32 *ends, u32 bucketCount, u32 rounds, u32 slice, u32 slices,
                   uint4 *out, u32 phases) {
  Runs runs{ends, bucketCount, rounds};
  u32 first = runs.sliceStart(slice, slices), groups = runs.sliceStart(slice + 1, slices) - first;
  addPairs<F>(GatheredPoints<F>{bases, sorted + (first << rounds)}, {out}, groups << (rounds - 1), phases);
}

// A later round, after which `roundsLeft` remain.
KERNEL(THREADS, PAIR_BLOCKS)
NAME(addSumPairs)(uint4 *in, u32 roundsLeft, const u32 *ends, u32 bucketCount, u32 rounds, u32 slice, u32 slices, uint4 *out,
                  u32 phases) {
  Runs runs{ends, bucketCount, rounds};
  u32 groups = runs.sliceStart(slice + 1, slices) - runs.sliceStart(slice, slices);
  addPairs<F>(TiledPoints<F>{in}, {out}, groups << roundsLeft, phases);
}

// Fills buckets straight from the bases, when there are no affine rounds.
KERNEL(THREADS, FILL_BLOCKS)
NAME(fillFromBases)(const Affine<F> *bases, const u32 *sorted, const u32 *ends, u32 bucketCount, u32 slice, u32 slices,
                    Xyzz<F> *buckets, Head<F> *heads) {
  Runs runs{ends, bucketCount, 0};
  u32 first = runs.sliceStart(slice, slices);
  fillBuckets(GatheredPoints<F>{bases, sorted + first}, runs, first, runs.sliceStart(slice + 1, slices), buckets, heads);
}

// Fills buckets from what the last affine round left.
KERNEL(THREADS, FILL_BLOCKS)
NAME(fillFromSums)(uint4 *sums, const u32 *ends, u32 bucketCount, u32 rounds, u32 slice, u32 slices, Xyzz<F> *buckets,
                   Head<F> *heads) {
  Runs runs{ends, bucketCount, rounds};
  fillBuckets(TiledPoints<F>{sums}, runs, runs.sliceStart(slice, slices), runs.sliceStart(slice + 1, slices), buckets, heads);
}

KERNEL(THREADS, 1) NAME(mergeHeads)(const Head<C> *heads, u32 count, u32 share, Xyzz<C> *buckets, Head<C> *left) {
  mergeHeads(heads, count, share, buckets, left);
}

KERNEL(THREADS, SUM_BLOCKS) NAME(sumBuckets)(const Xyzz<C> *buckets, u32 width, u32 count, Span<C> *spans) {
  u32 i = threadIndex();
  if (i < count) spans[i] = sumBuckets(buckets + u64(i) * width, width);
}

// Buckets keyed by the bits of a variable in several witnesses: witness w gets those whose key has bit w. Its spans
// follow those of the witness before.
KERNEL(THREADS, 1) NAME(sumPatterns)(const Xyzz<C> *buckets, u32 width, u32 count, Span<C> *spans, u32 witnesses) {
  u32 i = threadIndex();
  if (i >= count) return;
  u32 witness = i * width >> witnesses, first = i * width - (witness << witnesses);
  Span<C> span = {};
  for (u32 pattern = first; pattern < first + width; pattern++) {
    if (pattern >> witness & 1) span.plain.add(buckets[pattern]);
  }
  spans[i] = span;
}

KERNEL(THREADS, 1) NAME(joinSpans)(const Span<C> *spans, u32 share, u32 logWidth, u32 count, Span<C> *joined) {
  u32 i = threadIndex();
  if (i < count) joined[i] = joinSpans(spans + i * share, share, logWidth);
}

KERNEL(THREADS, 1) NAME(toJacobian)(const Xyzz<C> *points, u32 count, Jacobian<C> *out) {
  u32 i = threadIndex();
  if (i < count) out[i] = points[i].toJacobian();
}

// Decodes in place. `firstBad` becomes the lowest number, counted from `first`, of a point that is not on the curve.
KERNEL(THREADS, 1) NAME(decode)(Affine<C> *points, u32 count, u32 first, u32 *firstBad) {
  u32 i = threadIndex();
  if (i >= count) return;
  Affine<C> point = points[i];
  bool valid = decode(point.x);
  valid &= decode(point.y);
  valid &= (point.y.squared() - point.x.squared() * point.x - curveConstant()).isZero() && !point.isInfinity();
  if (!valid) atomicMin(firstBad, first + i);
  points[i] = point;
}

// Encodes in place.
KERNEL(THREADS, 1) NAME(encode)(Affine<C> *points, u32 count) {
  u32 i = threadIndex();
  if (i >= count) return;
  bool infinity = points[i].isInfinity();
  points[i] = {encoded(points[i].x), encoded(points[i].y)};
  if (infinity) *reinterpret_cast<unsigned char *>(points + i) = 0x40;
}

// out[i] = scalars[i] G, where entry (w << bits) + d of the table is d 2^(bits w) G.
KERNEL(THREADS, FILL_BLOCKS)
NAME(multiplyGenerator)(const Affine<C> *table, u32 bits, const Fr *scalars, u32 count, Affine<C> *out) {
  u32 i = threadIndex();
  if (i >= count) return;
  Limbs<8> scalar = scalars[i].toInteger();
  Xyzz<C> sum = {};
  for (u32 window = 0; window * bits < 255; window++) {
    Affine<C> multiple = table[(window << bits) + scalar.bits(window * bits, bits)];
    sum.add(multiple);
  }
  out[i] = sum.toAffine();
}
