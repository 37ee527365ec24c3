// The number-theoretic transform, between evaluations in natural order and coefficients in bit-reversed order.
//
// A pass covers address bits `low` to `low + bits`. The elements that differ only in those bits form a line. Going
// forward, a line is first twisted by factors that depend on its lower address bits and on the coset, and then gets a
// plain transform of 2^bits points in shared memory, three bits at a time. The inverse undoes both, in the opposite
// order.
#include "twiddle.cuh"

constexpr u32 TILE_BITS = 10;
constexpr u32 NTT_THREADS = 128;
// The most bits in a pass, and the address bits that one twist table covers.
constexpr u32 PASS_BITS = 9;

// The elements that a thread holds at once.
constexpr u32 RADIX_BITS = 3, RADIX = 1 << RADIX_BITS;
static_assert(NTT_THREADS * RADIX == 1 << TILE_BITS);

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

  // The element is there after awaitCopies.
  INLINE void request(u32 place, const Fr *from) {
    copyAsync<0, 0>(halves[0] + place, reinterpret_cast<const uint4 *>(from));
    copyAsync<1 << TILE_BITS, 1>(halves[0] + place, reinterpret_cast<const uint4 *>(from));
  }

  INLINE void store(u32 place, const Fr &value) {
    halves[0][place] = {value.limbs[0], value.limbs[1], value.limbs[2], value.limbs[3]};
    halves[1][place] = {value.limbs[4], value.limbs[5], value.limbs[6], value.limbs[7]};
  }
};

// The RADIX elements that a thread moves between the vector and the tile, one after another. Neighbouring threads touch
// neighbouring addresses.
struct Element {
  u32 index, address, column, indexStride, addressStride, bits;

  INLINE Element(u32 low, u32 bits) : bits(bits) {
    u32 lineBits = TILE_BITS - bits;
    u32 ownLine = low == 0 ? threadIdx.x >> bits : threadIdx.x % (1u << lineBits);
    u32 step = low == 0 ? threadIdx.x % (1u << bits) : threadIdx.x >> lineBits;
    u32 line = (blockIdx.x << lineBits) + ownLine;
    column = line % (1u << low);
    index = ownLine << bits | step;
    address = (line >> low << bits | step) << low | column;
    indexStride = low == 0 ? NTT_THREADS : NTT_THREADS >> lineBits;
    addressStride = indexStride << low;
  }

  INLINE void advance() { index += indexStride, address += addressStride; }
  INLINE u32 place() const { return SharedTile::place(index); }

  // `fine` covers the lowest PASS_BITS bits of the column and `coarse` the rest. An absent table holds only ones.
  INLINE Fr twisted(Fr value, const Fr *fine, const Fr *coarse) const {
    if (fine == nullptr) return value;
    u32 step = index % (1u << bits);
    Fr factor = fine[column % (1u << PASS_BITS) << bits | step];
    if (coarse != nullptr) value = value * Fr(coarse[column >> PASS_BITS << bits | step]);
    return value * factor;
  }
};

// The twiddles of all levels. The 16-byte words of one level's lie side by side, so that a warp's loads coalesce.
struct Twiddles {
  static constexpr u32 WORDS = sizeof(Twiddle) / sizeof(uint4), COLUMNS = 2 << (PASS_BITS - RADIX_BITS);
  uint4 words[RADIX - 1][WORDS][COLUMNS];

  // The 2^(stage + RADIX_BITS)-th root of unity, to the power of k times the reversed `position`.
  INLINE Twiddle at(u32 stage, u32 k, u32 position) const {
    union {
      Twiddle twiddle;
      uint4 words[WORDS];
    } own;
#pragma unroll
    for (u32 word = 0; word < WORDS; word++)
      own.words[word] = __ldca(&words[position - 1][word][0] + (1u << stage | k));
    return own.twiddle;
  }
};

// The RADIX elements of a tile that one thread transforms at a level.
struct Octet {
  SharedTile &tile;
  u32 first, ones, twos, fours;

  INLINE Octet(SharedTile &tile, u32 index, u32 stage)
      : tile(tile), first(tile.place(index)), ones(tile.place(1u << stage)), twos(tile.place(2u << stage)),
        fours(tile.place(4u << stage)) {}

  INLINE u32 place(u32 i) const { return first ^ (i & 1 ? ones : 0) ^ (i & 2 ? twos : 0) ^ (i & 4 ? fours : 0); }
  INLINE Fr load(u32 i) const { return tile.load(place(i)); }
  INLINE void store(u32 i, const Fr &value) const { tile.store(place(i), value); }
};

// The butterflies of index bits `stage` to `end`. Only the level that begins at zero may have fewer than RADIX_BITS.
template <bool FORWARD> INLINE void level(SharedTile &tile, u32 stage, u32 end, const Twiddles &twiddles) {
  u32 k = threadIdx.x % (1u << stage);
  Octet own(tile, (threadIdx.x - k) << RADIX_BITS | k, stage);
  if constexpr (!FORWARD) inverseEight(own, end - stage);
  if (stage > 0) {
#pragma unroll 1
    for (u32 i = 1; i < RADIX; i++) own.store(i, twiddles.at(stage, k, i).times(own.load(i)));
  }
  if constexpr (FORWARD) forwardEight(own, end - stage);
  __syncthreads();
}

// value k / 2^64, which takes one row of a product and two steps of its reduction.
INLINE Fr timesIndex(const Fr &value, u32 k) {
  return Fr::finished(Fr::sumOfRows<2>([&](auto &columns, auto position) {
    if constexpr (position.VALUE == 0) columns.template addRow<0>(value.limbs, k);
  }));
}

INLINE void fillTile(SharedTile &tile, const Fr *values, u32 size, Element element) {
#pragma unroll
  for (u32 i = 0; i < RADIX; i++, element.advance())
    tile.request(element.place(), values + (element.address & (size - 1)));
  awaitCopies();
}

// If `indexBits` is not zero, each coefficient is first multiplied by its index, which is its address with so many bits
// reversed.
KERNEL(NTT_THREADS, 6)
forwardPass(Fr *values, u32 size, u32 low, u32 bits, const Twiddles *twiddles, const Fr *fine, const Fr *coarse,
            u32 indexBits) {
  __shared__ SharedTile tile;
  Element element(low, bits);
  fillTile(tile, values, size, element);
#pragma unroll 1
  for (u32 i = 0; i < RADIX; i++, element.advance()) {
    Fr value = element.twisted(tile.load(element.place()), fine, coarse);
    tile.store(element.place(), indexBits == 0 ? value : timesIndex(value, reverseBits(element.address, indexBits)));
  }
  __syncthreads();
#pragma unroll 1
  for (u32 stage = 0, end = (bits - 1) % RADIX_BITS + 1; end <= bits; stage = end, end += RADIX_BITS) {
    level<true>(tile, stage, end, *twiddles);
  }
  element = Element(low, bits);
#pragma unroll
  for (u32 i = 0; i < RADIX; i++, element.advance()) {
    if (element.address < size) values[element.address] = tile.load(element.place());
  }
}

// Takes the inverses of the forward tables. Where given, `times` multiplies the input and the output is subtracted from
// `minuend`, element by element, which saves a trip through memory each.
KERNEL(NTT_THREADS, 6)
inversePass(Fr *values, u32 size, u32 low, u32 bits, const Twiddles *twiddles, const Fr *fine, const Fr *coarse,
            const Fr *times, const Fr *minuend) {
  __shared__ SharedTile tile;
  Element element(low, bits);
  fillTile(tile, values, size, element);
#pragma unroll 1
  for (u32 i = 0; times != nullptr && i < RADIX; i++, element.advance()) {
    tile.store(element.place(), tile.load(element.place()) * Fr(times[element.address & (size - 1)]));
  }
  __syncthreads();
#pragma unroll 1
  for (u32 end = bits; end > 0; end -= min(end, RADIX_BITS)) {
    level<false>(tile, end - min(end, RADIX_BITS), end, *twiddles);
  }
  element = Element(low, bits);
#pragma unroll 1
  for (u32 i = 0; i < RADIX && element.address < size; i++, element.advance()) {
    Fr value = element.twisted(tile.load(element.place()), fine, coarse);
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
