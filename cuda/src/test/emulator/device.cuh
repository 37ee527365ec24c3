// What the kernels use of CUDA, in plain C++. It is included before each module, in place of ptx.cuh.
#pragma once
#define PTX_CUH

using u32 = unsigned;
using u64 = unsigned long long;
using i32 = int;
using i64 = long long;

#define INLINE inline
#define OUTLINE __attribute__((noinline))
#define KERNEL(threads, blocks) extern "C" __attribute__((visibility("default"))) void
// One block runs at a time.
#define __shared__ static

struct alignas(16) uint4 {
  u32 x, y, z, w;
};

struct Index {
  u32 x;
};

extern Index threadIdx, blockIdx, blockDim, gridDim;

void __syncthreads();

// Every lane of the warp offers a value, and sees those of all 32.
const u32 *exchange(u32 value);

inline u32 __shfl_sync(u32, u32 value, u32 lane) { return exchange(value)[lane]; }
inline u32 __shfl_xor_sync(u32, u32 value, u32 flip) { return exchange(value)[threadIdx.x % 32 ^ flip]; }

inline u32 __shfl_up_sync(u32, u32 value, u32 distance) {
  const u32 *all = exchange(value);
  return threadIdx.x % 32 >= distance ? all[threadIdx.x % 32 - distance] : value;
}

inline u32 __ballot_sync(u32, bool vote) {
  const u32 *all = exchange(vote);
  u32 votes = 0;
  for (u32 lane = 0; lane < 32; lane++) votes |= all[lane] << lane;
  return votes;
}

template <class T> T __ldca(const T *place) { return *place; }
template <u32 TO, u32 FROM> void copyAsync(uint4 *to, const uint4 *from) { to[TO] = from[FROM]; }
inline void awaitCopies() {}
template <class T> void __stwb(T *place, T value) { *place = value; }
inline u32 min(u32 a, u32 b) { return a < b ? a : b; }
inline u32 __popc(u32 value) { return __builtin_popcount(value); }
inline u32 __ffs(u32 value) { return __builtin_ffs(value); }

inline u32 __brev(u32 value) {
  u32 reversed = 0;
  for (int bit = 0; bit < 32; bit++) reversed |= (value >> bit & 1) << (31 - bit);
  return reversed;
}

inline u32 __byte_perm(u32 low, u32 high, u32 selector) {
  u32 picked = 0;
  for (int i = 0; i < 4; i++) picked |= u32((u64(high) << 32 | low) >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return picked;
}

template <class T, class Amount> T atomicAdd(T *place, Amount amount) { return (*place += amount) - amount; }
inline void atomicMin(u32 *place, u32 value) { *place = min(*place, value); }

class Chain {
  u32 carry = 0;

public:
  u32 add(u32 a, u32 b) {
    u64 sum = u64(a) + b + carry;
    carry = sum >> 32;
    return sum;
  }

  u32 subtract(u32 a, u32 b) {
    u64 difference = u64(a) - b - carry;
    carry = difference >> 63;
    return difference;
  }

  void multiplyAdd(u32 &low, u32 &high, u32 a, u32 b) {
    u64 lower = u64(a) * b + low + carry, upper = (lower >> 32) + high;
    low = lower, high = upper, carry = upper >> 32;
  }
};
