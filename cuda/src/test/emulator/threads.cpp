// Runs a kernel's threads as coroutines, one block at a time. A thread runs until it has to wait for the others.
#undef _FORTIFY_SOURCE
#include "device.cuh"
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <ucontext.h>

Index threadIdx, blockIdx, blockDim, gridDim;

namespace {

constexpr u32 MOST_THREADS = 1024;
constexpr size_t STACK_BYTES = 256 << 10;

struct Thread {
  jmp_buf resume;
  bool created, finished;
  u32 exchanges;
};

struct Barrier {
  u32 arrived, generation;
};

struct Warp {
  Barrier barrier;
  u32 values[2][32]; // Two sets, since a lane may offer its next value before the others have read the last.
};

Thread threads[MOST_THREADS];
Warp warps[MOST_THREADS / 32];
Barrier blockBarrier;
jmp_buf scheduler;
const std::function<void()> *kernel;
bool progressed;

void yield() {
  if (_setjmp(threads[threadIdx.x].resume) == 0) _longjmp(scheduler, 1);
}

void await(Barrier &barrier, u32 parties) {
  u32 generation = barrier.generation;
  progressed = true;
  if (++barrier.arrived == parties) barrier = {0, generation + 1};
  while (barrier.generation == generation) yield();
}

void threadMain() {
  for (;;) {
    (*kernel)();
    threads[threadIdx.x].finished = progressed = true;
    yield();
  }
}

void resume(Thread &thread) {
  if (_setjmp(scheduler) != 0) return;
  if (thread.created) _longjmp(thread.resume, 1);
  thread.created = true;
  static ucontext_t context;
  getcontext(&context);
  context.uc_stack = {malloc(STACK_BYTES), 0, STACK_BYTES};
  makecontext(&context, threadMain, 0);
  setcontext(&context);
}

void runBlock() {
  for (u32 i = 0; i < blockDim.x; i++) threads[i].finished = false, threads[i].exchanges = 0;
  for (bool running = true; running;) {
    running = progressed = false;
    // From the last thread down, so that nothing can rely on the obvious order.
    for (u32 i = blockDim.x; i-- > 0;) {
      threadIdx.x = i;
      if (!threads[i].finished) resume(threads[i]);
      running |= !threads[i].finished;
    }
    if (running && !progressed) {
      fputs("emulator: some threads wait at a barrier that others never reach\n", stderr);
      abort();
    }
  }
}

} // namespace

void __syncthreads() { await(blockBarrier, blockDim.x); }

const u32 *exchange(u32 value) {
  Warp &warp = warps[threadIdx.x / 32];
  u32 *values = warp.values[threads[threadIdx.x].exchanges++ % 2];
  values[threadIdx.x % 32] = value;
  await(warp.barrier, 32);
  return values;
}

void runGrid(u32 blocks, u32 threadsEach, const std::function<void()> &body) {
  kernel = &body;
  gridDim.x = blocks, blockDim.x = threadsEach;
  for (blockIdx.x = blocks; blockIdx.x-- > 0;) runBlock();
}
