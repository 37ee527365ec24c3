// A counting sort of entries by bucket, in two levels: first by their high bits, so that the second level touches few
// counters at a time and its writes meet in the cache. Order within a bucket is arbitrary. The first level makes the
// entries of digits as it goes, so that they are written only once.
#include "digits.cuh"

constexpr u32 SORT_THREADS = 512;
constexpr u32 PER_THREAD = 16;
// The bins that a block counts in shared memory.
constexpr u32 LOCAL_BINS = 4096;

// A block's share of the entries. A bin is a bucket without its lowest `shift` bits. The input is already in order of
// the bits from `orderedFrom` up, so most of the share falls in the bins just above its first entry's.
struct StoredTile {
  const Entry *entries;
  u32 count, shift, firstBin;

  // `knownCount`, if given, overrides `limit`: the first level drops the empty entries.
  INLINE StoredTile(const Entry *all, u32 limit, const u32 *knownCount, u32 shift, u32 orderedFrom) : shift(shift) {
    u32 first = blockIdx.x * SORT_THREADS * PER_THREAD, total = knownCount == nullptr ? limit : *knownCount;
    entries = all + first;
    count = first < total ? total - first : 0;
    firstBin = knownCount == nullptr || count == 0 ? 0 : entries[0].bucket >> orderedFrom << orderedFrom;
  }

  // This thread's entries; those past the end are empty.
  INLINE void load(Entry (&own)[PER_THREAD]) const {
#pragma unroll
    for (u32 step = 0; step < PER_THREAD; step++) {
      u32 i = step * SORT_THREADS + threadIdx.x;
      own[step] = i < count ? entries[i] : Entry{NONE, NONE};
    }
  }

  INLINE u32 localBin(Entry entry) const { return (entry.bucket >> shift) - firstBin; }
};

// `count` scalars from number `first` of a list of `total`, for `windows` windows from `firstWindow` on, whose buckets
// follow each other from `firstBucket`. Without `baseOf`, the i-th of them belongs to base i.
struct Digits {
  const u32 *limbs;
  u32 total, first, count;
  const u32 *baseOf;
  u32 bits, wide, firstWindow, windows, firstBucket;
};

// A block's share of one window's digits. Neighbouring blocks take the other windows of the same scalars.
struct DigitTile {
  static constexpr u32 firstBin = 0;
  Digits digits;
  u32 start, count, shift;

  INLINE DigitTile(Digits digits, u32 shift)
      : digits(digits), start(blockIdx.x / digits.windows * SORT_THREADS * PER_THREAD), count(digits.count - start),
        shift(shift) {}

  INLINE void load(Entry (&own)[PER_THREAD]) const {
    Window lowest(digits.firstWindow, digits.bits, digits.wide);
    Window window(digits.firstWindow + blockIdx.x % digits.windows, digits.bits, digits.wide);
    u32 firstBucket = digits.firstBucket + window.bucketsBefore - lowest.bucketsBefore;
#pragma unroll
    for (u32 step = 0; step < PER_THREAD; step++) {
      u32 i = start + step * SORT_THREADS + threadIdx.x, within = min(i, digits.count - 1);
      u32 base = digits.baseOf == nullptr ? i : digits.baseOf[within];
      u32 raw = window.read(digits.limbs, digits.first + within, digits.total);
      own[step] = window.entry(raw, firstBucket, i == within ? base : NONE);
    }
  }

  INLINE u32 localBin(Entry entry) const { return entry.bucket >> shift; }
};

INLINE void clearBins(u32 *bins) {
  for (u32 bin = threadIdx.x; bin < LOCAL_BINS; bin += SORT_THREADS) bins[bin] = 0;
  __syncthreads();
}

template <class Tile> INLINE void count(const Tile &tile, u32 *counts) {
  __shared__ u32 bins[LOCAL_BINS];
  if (tile.count == 0) return;
  Entry own[PER_THREAD];
  tile.load(own);
  clearBins(bins);
#pragma unroll
  for (u32 step = 0; step < PER_THREAD; step++) {
    if (own[step].bucket == NONE) continue;
    u32 bin = tile.localBin(own[step]);
    if (bin < LOCAL_BINS) {
      atomicAdd(bins + bin, 1);
    } else {
      atomicAdd(counts + tile.firstBin + bin, 1);
    }
  }
  __syncthreads();
  for (u32 bin = threadIdx.x; bin < LOCAL_BINS; bin += SORT_THREADS) {
    if (bins[bin] != 0) atomicAdd(counts + tile.firstBin + bin, bins[bin]);
  }
}

INLINE void put(Entry &place, Entry entry) { place = entry; }
INLINE void put(u32 &place, Entry entry) { place = entry.base; }

// The sum of `own` over the block's earlier threads. `warpTotals` is shared, with a place for each warp.
INLINE u32 sumBefore(u32 own, u32 *warpTotals) {
  u32 upToOwn = own;
  for (u32 distance = 1; distance < 32; distance *= 2) {
    u32 below = __shfl_up_sync(~0u, upToOwn, distance);
    if (threadIdx.x % 32 >= distance) upToOwn += below;
  }
  if (threadIdx.x % 32 == 31) warpTotals[threadIdx.x / 32] = upToOwn;
  __syncthreads();
  for (u32 warp = 0; warp < threadIdx.x / 32; warp++) upToOwn += warpTotals[warp];
  __syncthreads();
  return upToOwn - own;
}

// Moves each entry to its bin's cursor, and advances that. The block first sorts its share in shared memory, and claims
// its room in a bin all at once, so that neighbouring threads write to neighbouring places.
template <class Tile, class Out> INLINE void scatter(const Tile &tile, u32 *cursors, Out *out) {
  constexpr u32 BINS_EACH = LOCAL_BINS / SORT_THREADS;
  __shared__ u32 bins[LOCAL_BINS], staged[SORT_THREADS * PER_THREAD];
  if (tile.count == 0) return;
  Entry own[PER_THREAD];
  tile.load(own);
  clearBins(bins);
#pragma unroll
  for (u32 step = 0; step < PER_THREAD; step++) {
    if (own[step].bucket == NONE) continue;
    u32 bin = tile.localBin(own[step]);
    if (bin < LOCAL_BINS) {
      atomicAdd(bins + bin, 1);
    } else {
      put(out[atomicAdd(cursors + tile.firstBin + bin, 1)], own[step]);
      own[step].bucket = NONE;
    }
  }
  __syncthreads();

  // The counts become each bin's start in the block. Which order the bins take there does not matter.
  u32 total = 0, displacements[BINS_EACH];
#pragma unroll
  for (u32 i = 0; i < BINS_EACH; i++) total += bins[i * SORT_THREADS + threadIdx.x];
  u32 start = sumBefore(total, staged);
#pragma unroll
  for (u32 i = 0; i < BINS_EACH; i++) {
    u32 bin = i * SORT_THREADS + threadIdx.x, count = bins[bin];
    displacements[i] = count == 0 ? 0 : atomicAdd(cursors + tile.firstBin + bin, count) - start;
    bins[bin] = start;
    start += count;
  }
  for (u32 step = 0; step < PER_THREAD; step++) staged[step * SORT_THREADS + threadIdx.x] = NONE;
  __syncthreads();

  // Shared memory holds half an entry at a time. An entry's new place waits in the half that has gone.
#pragma unroll
  for (u32 step = 0; step < PER_THREAD; step++) {
    if (own[step].bucket == NONE) continue;
    u32 place = atomicAdd(bins + tile.localBin(own[step]), 1);
    staged[place] = own[step].bucket;
    own[step].bucket = place;
  }
  __syncthreads();
  u32 buckets[PER_THREAD];
#pragma unroll
  for (u32 step = 0; step < PER_THREAD; step++) buckets[step] = staged[step * SORT_THREADS + threadIdx.x];
#pragma unroll
  for (u32 i = 0; i < BINS_EACH; i++) bins[i * SORT_THREADS + threadIdx.x] = displacements[i];
  __syncthreads();
#pragma unroll
  for (u32 step = 0; step < PER_THREAD; step++) {
    if (own[step].bucket != NONE) staged[own[step].bucket] = own[step].base;
  }
  __syncthreads();
#pragma unroll
  for (u32 step = 0; step < PER_THREAD; step++) {
    u32 place = step * SORT_THREADS + threadIdx.x;
    Entry entry{buckets[step], staged[place]};
    if (entry.bucket != NONE) put(out[bins[tile.localBin(entry)] + place], entry);
  }
}

KERNEL(SORT_THREADS, 3)
countDigits(const u32 *limbs, u32 total, u32 first, u32 length, const u32 *baseOf, u32 bits, u32 wide, u32 firstWindow,
            u32 windows, u32 firstBucket, u32 shift, u32 *counts) {
  count(DigitTile({limbs, total, first, length, baseOf, bits, wide, firstWindow, windows, firstBucket}, shift), counts);
}

KERNEL(SORT_THREADS, 2)
scatterDigits(const u32 *limbs, u32 total, u32 first, u32 length, const u32 *baseOf, u32 bits, u32 wide,
              u32 firstWindow, u32 windows, u32 firstBucket, u32 shift, u32 *cursors, Entry *out) {
  Digits digits{limbs, total, first, length, baseOf, bits, wide, firstWindow, windows, firstBucket};
  scatter(DigitTile(digits, shift), cursors, out);
}

KERNEL(SORT_THREADS, 1)
countEntries(const Entry *entries, u32 limit, const u32 *knownCount, u32 shift, u32 orderedFrom, u32 *counts) {
  count(StoredTile(entries, limit, knownCount, shift, orderedFrom), counts);
}

KERNEL(SORT_THREADS, 2) scatterEntries(const Entry *entries, u32 count, u32 shift, u32 *cursors, Entry *out) {
  scatter(StoredTile(entries, count, nullptr, shift, 0), cursors, out);
}

KERNEL(SORT_THREADS, 2)
scatterBases(const Entry *entries, u32 limit, const u32 *knownCount, u32 orderedFrom, u32 *cursors, u32 *out) {
  scatter(StoredTile(entries, limit, knownCount, 0, orderedFrom), cursors, out);
}

constexpr u32 SCAN_THREADS = 256;
constexpr u32 SCAN_PER_THREAD = 16;

// Replaces each count by the sum of those before it in its block of 4,096, each rounded up to a multiple of 2^rounds.
KERNEL(SCAN_THREADS, 1) scanBlocks(u32 *counts, u32 length, u32 rounds, u32 *blockTotals) {
  __shared__ u32 warpTotals[SCAN_THREADS / 32];
  u32 first = threadIndex() * SCAN_PER_THREAD, slack = (1u << rounds) - 1, own = 0, before[SCAN_PER_THREAD];
#pragma unroll
  for (u32 i = 0; i < SCAN_PER_THREAD; i++) {
    before[i] = own;
    if (first + i < length) own += (counts[first + i] + slack) & ~slack;
  }
  u32 start = sumBefore(own, warpTotals);
#pragma unroll
  for (u32 i = 0; i < SCAN_PER_THREAD; i++) {
    if (first + i < length) counts[first + i] = start + before[i];
  }
  if (blockTotals != nullptr && threadIdx.x == SCAN_THREADS - 1) blockTotals[blockIdx.x] = start + own;
}

KERNEL(256, 1) addBlockStarts(u32 *starts, u32 length, const u32 *blockStarts) {
  u32 i = threadIndex();
  if (i < length) starts[i] += blockStarts[i / (SCAN_THREADS * SCAN_PER_THREAD)];
}

constexpr u32 PAD_THREADS = 8; // For each run, as in EntrySort.java.

KERNEL(256, 1) padRuns(const u32 *ends, u32 buckets, u32 rounds, u32 *sorted) {
  u32 bucket = threadIndex() / PAD_THREADS, slack = (1u << rounds) - 1;
  if (bucket >= buckets) return;
  u32 end = ends[bucket];
  for (u32 i = end + threadIdx.x % PAD_THREADS; i < ((end + slack) & ~slack); i += PAD_THREADS) sorted[i] = NONE;
}
