// The number-theoretic transform, between evaluations in natural order and coefficients in bit-reversed order.
//
// A pass covers address bits `low` to `low + bits`. The elements that differ only in those bits form a line. Going
// forward, a line is first twisted by factors that depend on its lower address bits and on the coset, and then gets a
// plain transform of 2^bits points in shared memory. The inverse undoes both, in the opposite order.
#include "field.cuh"

constexpr u32 TILE_BITS = 10;
constexpr u32 NTT_THREADS = 128;
// The most bits in a pass, and the address bits that one twist table covers.
constexpr u32 PASS_BITS = 9;

// A constant factor, stored once for each half of the other factor and shifted to suit it. The partial products then
// line up, and the reduction takes five steps instead of eight.
struct Twiddle {
  static constexpr int PARTS = 2, PART_LIMBS = 8 / PARTS;
  Fr shifted[PARTS];

  INLINE Fr times(const Fr &value) const {
    Twiddle own = *this;
    Columns<8 + PART_LIMBS + 1> columns;
    repeat<8>([&](auto row) {
      constexpr int PART = row.VALUE % PARTS, LIMB = row.VALUE / PARTS;
      columns.template addRow<LIMB>(own.shifted[PART].limbs, value.limbs[PART * PART_LIMBS + LIMB]);
    });
    return Fr::reduce(columns.merged());
  }
};

// A block's lines, one after another. Halves of elements lie apart and places are scrambled, so that eight threads at
// any power-of-two stride reach different banks.
struct SharedTile {
  uint4 halves[2][1 << TILE_BITS];

  // Linear over XOR.
  static INLINE u32 place(u32 index) { return index ^ ((index >> 3 ^ index >> 6 ^ index >> 9) & 7); }

  INLINE Fr load(u32 place) const {
    uint4 a = halves[0][place], b = halves[1][place];
    return {{{a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w}}};
  }

  INLINE void store(u32 place, const Fr &value) {
    halves[0][place] = {value.limbs[0], value.limbs[1], value.limbs[2], value.limbs[3]};
    halves[1][place] = {value.limbs[4], value.limbs[5], value.limbs[6], value.limbs[7]};
  }
};

// One element of a block's tile, numbered so that neighbouring threads touch neighbouring addresses.
struct Element {
  u32 place, address, step, column, bits;

  INLINE Element(u32 number, u32 low, u32 bits) : bits(bits) {
    u32 lineBits = TILE_BITS - bits;
    u32 ownLine = low == 0 ? number >> bits : number % (1u << lineBits);
    step = low == 0 ? number % (1u << bits) : number >> lineBits;
    u32 line = (blockIdx.x << lineBits) + ownLine;
    column = line % (1u << low);
    place = SharedTile::place(ownLine << bits | step);
    address = (line >> low << bits | step) << low | column;
  }

  // `fine` covers the lowest PASS_BITS bits of the column and `coarse` the rest. An absent table holds only ones.
  INLINE Fr twisted(Fr value, const Fr *fine, const Fr *coarse) const {
#pragma unroll 1
    for (u32 part = column; fine != nullptr; part >>= PASS_BITS, fine = coarse, coarse = nullptr) {
      Fr factor = fine[part % (1u << PASS_BITS) << bits | step];
      value = value * factor;
    }
    return value;
  }
};

// One stage of butterflies. Twiddles vary slowest across threads, so that whole warps skip the factor one.
template <bool FORWARD> INLINE void butterflies(SharedTile &tile, u32 stage, const Twiddle *twiddles) {
  u32 groupBits = TILE_BITS - 1 - stage, partner = SharedTile::place(1u << stage);
#pragma unroll 1
  for (u32 i = threadIdx.x; i < 1u << (TILE_BITS - 1); i += NTT_THREADS) {
    u32 k = i >> groupBits, place = SharedTile::place(i % (1u << groupBits) << (stage + 1) | k);
    const Twiddle &twiddle = twiddles[k << (PASS_BITS - 1 - stage)];
    Fr y = tile.load(place ^ partner);
    if (FORWARD && k != 0) y = twiddle.times(y);
    Fr x = tile.load(place);
    tile.store(place, x + y);
    y = x - y;
    if (!FORWARD && k != 0) y = twiddle.times(y);
    tile.store(place ^ partner, y);
  }
  __syncthreads();
}

// value k / 2^64, which takes one row of a product and two steps of its reduction.
INLINE Fr timesIndex(const Fr &value, u32 k) {
  Columns<10> columns;
  columns.addRow<0>(value.limbs, k);
  return Fr::reduce(columns.merged());
}

// `twiddles` holds the first half of the powers of the 2^PASS_BITS-th root of unity. If `indexBits` is not zero, each
// coefficient is first multiplied by its index, which is its address with so many bits reversed.
KERNEL(NTT_THREADS, 6)
forwardPass(Fr *values, u32 size, u32 low, u32 bits, const Twiddle *twiddles, const Fr *fine, const Fr *coarse,
            u32 indexBits) {
  __shared__ SharedTile tile;
#pragma unroll 1
  for (u32 i = threadIdx.x; i < 1u << TILE_BITS; i += NTT_THREADS) {
    Element element(i, low, bits);
    Fr value = element.address < size ? element.twisted(values[element.address], fine, coarse) : Fr::zero();
    tile.store(element.place, indexBits == 0 ? value : timesIndex(value, reverseBits(element.address, indexBits)));
  }
  __syncthreads();
  for (u32 stage = 0; stage < bits; stage++) butterflies<true>(tile, stage, twiddles);
  for (u32 i = threadIdx.x; i < 1u << TILE_BITS; i += NTT_THREADS) {
    Element element(i, low, bits);
    if (element.address < size) values[element.address] = tile.load(element.place);
  }
}

// Takes the inverses of the forward tables. Where given, `times` multiplies the input and the output is subtracted from
// `minuend`, element by element, which saves a trip through memory each.
KERNEL(NTT_THREADS, 6)
inversePass(Fr *values, u32 size, u32 low, u32 bits, const Twiddle *twiddles, const Fr *fine, const Fr *coarse,
            const Fr *times, const Fr *minuend) {
  __shared__ SharedTile tile;
  for (u32 i = threadIdx.x; i < 1u << TILE_BITS; i += NTT_THREADS) {
    Element element(i, low, bits);
    Fr value = element.address < size ? values[element.address] : Fr::zero();
    if (times != nullptr && element.address < size) value = value * Fr(times[element.address]);
    tile.store(element.place, value);
  }
  __syncthreads();
  for (u32 stage = bits; stage-- > 0;) butterflies<false>(tile, stage, twiddles);
#pragma unroll 1
  for (u32 i = threadIdx.x; i < 1u << TILE_BITS; i += NTT_THREADS) {
    Element element(i, low, bits);
    if (element.address >= size) continue;
    Fr value = element.twisted(tile.load(element.place), fine, coarse);
    values[element.address] = minuend == nullptr ? value : Fr(minuend[element.address]) - value;
  }
}

// table[row << bits | step] = scale (shift root^row)^reversed(step), where `constants` holds scale, shift and root.
KERNEL(256, 1) fillTwists(const Fr *constants, u32 bits, u32 count, Fr *table) {
  u32 i = threadIndex();
  if (i < count) table[i] = constants[0] * power(constants[1] * power(constants[2], i >> bits), reverseBits(i, bits));
}

// A warp takes four low addresses at each of eight high ones, so that both its reads and its writes come in runs.
KERNEL(256, 1) reverseOrder(const Fr *in, u32 logSize, Fr *out) {
  u32 i = threadIndex();
  if (i >> logSize) return;
  if (logSize >= 5) i = (i >> 2 & 7) << (logSize - 3) | i >> 5 << 2 | (i & 3);
  out[reverseBits(i, logSize)] = in[i];
}
