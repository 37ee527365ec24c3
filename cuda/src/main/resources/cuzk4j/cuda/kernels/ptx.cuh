// Everything that needs inline PTX. The test emulator replaces this one file with plain C++.
#ifndef PTX_CUH
#define PTX_CUH

using u32 = unsigned;
using u64 = unsigned long long;
using i32 = int;
using i64 = long long;

#define INLINE __device__ __forceinline__
#define OUTLINE __device__ __noinline__
#define KERNEL(threads, blocks) extern "C" __global__ void __launch_bounds__(threads, blocks)

// One run of additions, or of subtractions, linked by the carry flag. A thread has a single flag, so chains must not
// interleave. `started` is known at compile time once loops are unrolled.
class Chain {
  bool started = false;

public:
  INLINE u32 add(u32 a, u32 b) {
    u32 sum;
    if (started) {
      asm volatile("addc.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    } else {
      asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    }
    started = true;
    return sum;
  }

  INLINE u32 subtract(u32 a, u32 b) {
    u32 difference;
    if (started) {
      asm volatile("subc.cc.u32 %0, %1, %2;" : "=r"(difference) : "r"(a), "r"(b));
    } else {
      asm volatile("sub.cc.u32 %0, %1, %2;" : "=r"(difference) : "r"(a), "r"(b));
    }
    started = true;
    return difference;
  }

  // high:low += a * b. The assembler fuses each pair into one wide multiply-add.
  INLINE void multiplyAdd(u32 &low, u32 &high, u32 a, u32 b) {
    if (started) {
      asm volatile("madc.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                   : "+r"(low), "+r"(high)
                   : "r"(a), "r"(b));
    } else {
      asm volatile("mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                   : "+r"(low), "+r"(high)
                   : "r"(a), "r"(b));
    }
    started = true;
  }
};

// Begins to[TO] = from[FROM], from global to shared memory, with no register in between. Cards before sm_80 copy at
// once.
template <u32 TO, u32 FROM> INLINE void copyAsync(uint4 *to, const uint4 *from) {
#if __CUDA_ARCH__ >= 800
  u32 address = __cvta_generic_to_shared(to);
  asm volatile("cp.async.ca.shared.global [%0 + %1], [%2 + %3], 16;" ::"r"(address), "n"(16 * TO), "l"(from),
               "n"(16 * FROM)
               : "memory");
#else
  to[TO] = from[FROM];
#endif
}

// Waits for this thread's copies.
INLINE void awaitCopies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

#endif
