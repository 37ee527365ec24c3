// Adding sorted points into buckets, and summing the buckets.
#pragma once
#include "lists.cuh"

// A thread's share of a bucket that an earlier thread began. Heads of one bucket are neighbours in their list.
template <class F> struct Head {
  Xyzz<F> sum;
  u32 bucket;
};

// Adds groups `first` to `end` into their buckets. Every thread takes as many, however uneven the buckets are: the one
// that meets a bucket's first point owns the bucket, and the others leave a head each. `points` starts at group
// `first`.
template <u32 THREADS, class F>
INLINE void fillBuckets(Addends<F> points, Runs runs, u32 first, u32 end, Xyzz<F> *buckets, Head<F> *heads) {
  u32 threads = gridDim.x * blockDim.x;
  u32 share = (end - first + threads - 1) / threads;
  u32 group = first + threadIndex() * share, stop = min(group + share, end);
  Head<F> &head = heads[threadIndex()];
  head.bucket = NONE;
  if (group >= stop) return;

  u32 bucket = runs.bucketOf(group, 0), bucketEnd = runs.endGroup(bucket);
  Xyzz<F> *target = buckets + bucket;
  Xyzz<F> sum = {};
  if (group > first && group > (bucket == 0 ? 0 : runs.endGroup(bucket - 1))) {
    head.bucket = bucket;
    target = &head.sum;
  } else {
    sum = *target;
  }
  u32 next = points.handle(group - first);
  __shared__ Prefetch<F, THREADS, 2> ahead;
  u32 later = points.handle(min(group + 1, stop - 1) - first);
  ahead.request(points.x(next), points.x(next).y());
  auto take = [&] {
    u32 handle = next;
    awaitCopies();
    Affine<F> point{ahead.take(0, points.x(handle)), ahead.take(1, points.x(handle).y())};
    next = later;
    ahead.request(points.x(next), points.x(next).y());
    later = points.handle(min(group + 2, stop - 1) - first);
    if (handle & NEGATE) point.y = negated(point.y);
    if (group++ == bucketEnd) {
      *target = sum;
      bucket = runs.bucketOf(group - 1, bucket + 1);
      bucketEnd = runs.endGroup(bucket);
      target = buckets + bucket;
      sum = *target;
    }
    return point;
  };
  while (group < stop) {
    Affine<F> point = take();
    // A bucket's first point is only copied, so this thread takes another to keep up with its warp.
    if (sum.isInfinity() && group < stop) {
      sum = Xyzz<F>::of(point);
      point = take();
    }
    sum.add(point);
  }
  *target = sum;
  awaitCopies();
}

// Adds a list of heads into their buckets by the same rule, `share` to a thread, and leaves a shorter list.
template <class F> INLINE void mergeHeads(const Head<F> *heads, u32 count, u32 share, Xyzz<F> *buckets, Head<F> *left) {
  u32 first = threadIndex() * share;
  if (first >= count) return;
  Head<F> &head = left[threadIndex()];
  u32 begun = first > 0 && heads[first - 1].bucket == heads[first].bucket ? heads[first].bucket : NONE;
  head.bucket = begun;
  if (begun != NONE) head.sum = {};
  for (u32 i = first; i < min(first + share, count); i++) {
    u32 bucket = heads[i].bucket;
    if (bucket != NONE) (bucket == begun ? head.sum : buckets[bucket]).add(heads[i].sum);
  }
}

// Over a span of buckets B1, B2, ...: plain = B1 + B2 + ..., and weighted = 1 B1 + 2 B2 + ...
template <class F> struct Span {
  Xyzz<F> plain, weighted;
};

template <class F> INLINE Span<F> sumBuckets(const Xyzz<F> *buckets, u32 count) {
  Span<F> span = {};
  for (u32 i = count; i-- > 0;) {
    span.plain.add(buckets[i]);
    span.weighted.add(span.plain);
  }
  return span;
}

// Joins neighbouring spans of 2^logWidth buckets each.
template <class F> INLINE Span<F> joinSpans(const Span<F> *spans, u32 count, u32 logWidth) {
  Span<F> joined = {};
  for (u32 i = count; i-- > 1;) {
    joined.plain.add(spans[i].plain);
    joined.weighted.add(joined.plain);
  }
  joined.plain.add(spans[0].plain);
  for (u32 i = 0; i < logWidth && !joined.weighted.isInfinity(); i++) joined.weighted.twice();
  for (u32 i = 0; i < count; i++) joined.weighted.add(spans[i].weighted);
  return joined;
}
