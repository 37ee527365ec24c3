// The kernels of one group. The including file defines the field F, its twin Inlined for the short loops of the affine
// rounds, curveConstant(), NAME(kernel), and how many BLOCKS of additions its registers let a multiprocessor hold.
#include "buckets.cuh"
#include "encoding.cuh"
#include "pairs.cuh"

constexpr int THREADS = 128;

// All rounds of affine additions over one slice of the sorted list, which leave a point for each group in `sums`. Each
// block has room for `ownPoints` in `lists`, and for as many numbers in `places`. `taken` counts the shares, from zero.
KERNEL(THREADS, BLOCKS)
NAME(addPairs)(uint4 *bases, const u32 *sorted, const u32 *ends, u32 bucketCount, u32 rounds, u32 slice, u32 slices,
               u32 mostUnits, u32 *taken, u32 *places, uint4 *lists, u32 ownPoints, uint4 *sums) {
  __shared__ u32 start, end;
  Runs runs{ends, bucketCount, rounds};
  for (;;) {
    if (threadIdx.x == 0) {
      Shares shares(runs.sliceStart(slice + 1, slices) - runs.sliceStart(slice, slices), mostUnits);
      u32 share = atomicAdd(taken, 1);
      start = share < shares.count ? shares.start(share) : NONE;
      end = share < shares.count ? shares.start(share + 1) : NONE;
    }
    __syncthreads();
    if (start == NONE) return;
    using List = PointList<Inlined>;
    Addends<Inlined> in{{bases, 1}, sorted + ((runs.sliceStart(slice, slices) + start) << rounds)};
    addPairs<THREADS>(in, end - start, rounds, places + blockIdx.x * ownPoints,
                      List{lists, WARP_TILE}.after(blockIdx.x * ownPoints), List{sums, WARP_TILE}.after(start));
  }
}

// Fills buckets straight from the bases, when there are no affine rounds.
KERNEL(THREADS, BLOCKS)
NAME(fillFromBases)(uint4 *bases, const u32 *sorted, const u32 *ends, u32 bucketCount, u32 slice, u32 slices,
                    Xyzz<F> *buckets, Head<F> *heads) {
  Runs runs{ends, bucketCount, 0};
  u32 first = runs.sliceStart(slice, slices);
  fillBuckets<THREADS>(Addends<F>{{bases, 1}, sorted + first}, runs, first, runs.sliceStart(slice + 1, slices), buckets,
                       heads);
}

// Fills buckets from what the last affine round left.
KERNEL(THREADS, BLOCKS)
NAME(fillFromSums)(uint4 *sums, const u32 *ends, u32 bucketCount, u32 rounds, u32 slice, u32 slices, Xyzz<F> *buckets,
                   Head<F> *heads) {
  Runs runs{ends, bucketCount, rounds};
  fillBuckets<THREADS>(Addends<F>{{sums, WARP_TILE}, nullptr}, runs, runs.sliceStart(slice, slices),
                       runs.sliceStart(slice + 1, slices), buckets, heads);
}

KERNEL(THREADS, 1) NAME(mergeHeads)(const Head<F> *heads, u32 count, u32 share, Xyzz<F> *buckets, Head<F> *left) {
  mergeHeads(heads, count, share, buckets, left);
}

KERNEL(THREADS, BLOCKS) NAME(sumBuckets)(const Xyzz<F> *buckets, u32 width, u32 count, Span<F> *spans) {
  u32 i = threadIndex();
  if (i < count) spans[i] = sumBuckets(buckets + u64(i) * width, width);
}

// Buckets keyed by the bits of a variable in several witnesses: witness w gets those whose key has bit w. Its spans
// follow those of the witness before.
KERNEL(THREADS, 1) NAME(sumPatterns)(const Xyzz<F> *buckets, u32 width, u32 count, Span<F> *spans, u32 witnesses) {
  u32 i = threadIndex();
  if (i >= count) return;
  u32 witness = i * width >> witnesses, first = i * width - (witness << witnesses);
  Span<F> span = {};
  for (u32 pattern = first; pattern < first + width; pattern++) {
    if (pattern >> witness & 1) span.plain.add(buckets[pattern]);
  }
  spans[i] = span;
}

KERNEL(THREADS, 1) NAME(joinSpans)(const Span<F> *spans, u32 share, u32 logWidth, u32 count, Span<F> *joined) {
  u32 i = threadIndex();
  if (i < count) joined[i] = joinSpans(spans + i * share, share, logWidth);
}

KERNEL(THREADS, 1) NAME(toJacobian)(const Xyzz<F> *points, u32 count, Jacobian<F> *out) {
  u32 i = threadIndex();
  if (i < count) out[i] = points[i].toJacobian();
}

// Decodes in place. `firstBad` becomes the lowest number, counted from `first`, of a point that is not on the curve.
// Such a point becomes infinity, so that later kernels meet only valid ones.
KERNEL(THREADS, 1) NAME(decode)(Affine<F> *points, u32 count, u32 first, u32 *firstBad) {
  u32 i = threadIndex();
  if (i >= count) return;
  Affine<F> point = points[i];
  bool infinity = isEncodedInfinity(point.x) && point.y.isZero();
  bool valid = decode(point.x);
  valid &= decode(point.y);
  valid &= (point.y.squared() - point.x.squared() * point.x - curveConstant()).isZero() && !point.isInfinity();
  if (!valid && !infinity) atomicMin(firstBad, first + i);
  points[i] = valid ? point : Affine<F>{};
}

// Encodes in place.
KERNEL(THREADS, 1) NAME(encode)(Affine<F> *points, u32 count) {
  u32 i = threadIndex();
  if (i >= count) return;
  bool infinity = points[i].isInfinity();
  points[i] = {encoded(points[i].x), encoded(points[i].y)};
  if (infinity) *reinterpret_cast<unsigned char *>(points + i) = INFINITY_FLAG;
}

// out[i] = scalars[i] G, where entry (w << bits) + d of the table is d 2^(bits w) G.
KERNEL(THREADS, BLOCKS)
NAME(multiplyGenerator)(const Affine<F> *table, u32 bits, const Fr *scalars, u32 count, Affine<F> *out) {
  u32 i = threadIndex();
  if (i >= count) return;
  Limbs<8> scalar = scalars[i].toInteger();
  Xyzz<F> sum = {};
  for (u32 window = 0; window * bits < 255; window++) {
    Affine<F> multiple = table[(window << bits) + scalar.bits(window * bits, bits)];
    sum.add(multiple);
  }
  out[i] = sum.toAffine();
}
