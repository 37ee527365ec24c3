// The part of NVIDIA's driver that the back end calls, for a card of two multiprocessors whose memory is the host's.
// Work is done as it is queued, so this checks arithmetic and indexing, but neither races nor speed.
#include "device.cuh"
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <functional>
#include <map>
#include <mutex>
#include <sys/mman.h>

#define DRIVER extern "C" __attribute__((visibility("default"))) int

void runGrid(u32 blocks, u32 threadsEach, const std::function<void()> &body);

namespace {

constexpr u64 CARD_BYTES = 12ull << 30;
constexpr int OUT_OF_MEMORY = 2, NOT_FOUND = 500;

using Time = std::chrono::steady_clock::time_point;

std::mutex card;
std::map<void *, u64> allocations;
u64 usedBytes;
bool refusingToPin;

template <class T, class Value> int give(T *result, Value value) {
  *result = value;
  return 0;
}

} // namespace

DRIVER cuInit() { return 0; }
DRIVER cuDriverGetVersion(int *version) { return give(version, 13000); }
DRIVER cuGetErrorName(int, const char **name) { return give(name, "an emulated error"); }
DRIVER cuDeviceGetCount(int *count) { return give(count, 1); }
DRIVER cuDeviceGet(int *device, int ordinal) { return give(device, ordinal); }
DRIVER cuDeviceGetName(char *name) { return strcpy(name, "Emulated card") == nullptr; }
DRIVER cuDeviceTotalMem_v2(u64 *bytes) { return give(bytes, CARD_BYTES); }

DRIVER cuDeviceGetAttribute(int *value, int attribute) {
  // Clock, multiprocessors, memory clock, bus width, threads each, the architecture, and virtual memory.
  static const std::map<int, int> values{{13, 1000}, {16, 2}, {36, 1000}, {37, 128},
                                         {39, 2048}, {75, 9}, {76, 0},    {102, 1}};
  return give(value, values.at(attribute));
}

DRIVER cuDevicePrimaryCtxRetain(u64 *context) { return give(context, 1); }
DRIVER cuDevicePrimaryCtxRelease_v2() { return 0; }
DRIVER cuCtxSetCurrent() { return 0; }
DRIVER cuCtxPushCurrent_v2() { return 0; }
DRIVER cuCtxPopCurrent_v2() { return 0; }
DRIVER cuCtxSetLimit() { return 0; }

DRIVER cuMemGetInfo_v2(u64 *free, u64 *total) {
  std::lock_guard lock(card);
  return give(free, CARD_BYTES - usedBytes) | give(total, CARD_BYTES);
}

DRIVER cuMemAlloc_v2(void **memory, u64 bytes) {
  std::lock_guard lock(card);
  if (bytes > CARD_BYTES - usedBytes || posix_memalign(memory, 256, bytes) != 0) return OUT_OF_MEMORY;
  // Fresh memory is not zero on a card either.
  memset(*memory, 0xa5, std::min(bytes, 64ull << 20));
  usedBytes += allocations[*memory] = bytes;
  return 0;
}

DRIVER cuMemFree_v2(void *memory) {
  std::lock_guard lock(card);
  usedBytes -= allocations.extract(memory).mapped();
  free(memory);
  return 0;
}

// A page's handle is its size. Its contents belong to the address, and are lost when it is unmapped.
DRIVER cuMemCreate(u64 *page, u64 bytes) {
  std::lock_guard lock(card);
  if (bytes > CARD_BYTES - usedBytes) return OUT_OF_MEMORY;
  usedBytes += bytes;
  return give(page, bytes);
}

DRIVER cuMemRelease(u64 page) {
  std::lock_guard lock(card);
  usedBytes -= page;
  return 0;
}

DRIVER cuMemAddressReserve(void **address, u64 bytes) {
  *address = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return *address == MAP_FAILED;
}

DRIVER cuMemAddressFree(void *address, u64 bytes) { return munmap(address, bytes); }
DRIVER cuMemMap() { return 0; }

DRIVER cuMemSetAccess(void *address, u64 bytes) {
  return mprotect(address, bytes, PROT_READ | PROT_WRITE) || memset(address, 0xa5, 16 << 20) == nullptr;
}

DRIVER cuMemUnmap(void *address, u64 bytes) {
  return madvise(address, bytes, MADV_DONTNEED) || mprotect(address, bytes, PROT_NONE);
}

// Not part of the driver: tests call it.
DRIVER refuseToPin(bool refusing) { return give(&refusingToPin, refusing); }

DRIVER cuMemHostRegister_v2() { return refusingToPin ? OUT_OF_MEMORY : 0; }
DRIVER cuMemHostUnregister() { return 0; }
DRIVER cuMemcpyHtoDAsync_v2(void *to, const void *from, u64 bytes) { return memcpy(to, from, bytes) == nullptr; }
DRIVER cuMemcpyDtoHAsync_v2(void *to, const void *from, u64 bytes) { return memcpy(to, from, bytes) == nullptr; }
DRIVER cuMemsetD8Async(void *to, unsigned char value, u64 bytes) { return memset(to, value, bytes) == nullptr; }

DRIVER cuStreamCreate(u64 *stream) { return give(stream, 1); }
DRIVER cuStreamWaitEvent() { return 0; }
DRIVER cuStreamSynchronize() { return 0; }
DRIVER cuStreamDestroy_v2() { return 0; }

DRIVER cuEventCreate(Time **event) { return give(event, new Time); }
DRIVER cuEventRecord(Time *event) { return give(event, std::chrono::steady_clock::now()); }
DRIVER cuEventSynchronize() { return 0; }

DRIVER cuEventElapsedTime(float *millis, const Time *start, const Time *end) {
  return give(millis, std::chrono::duration<float, std::milli>(*end - *start).count());
}

DRIVER cuEventDestroy_v2(Time *event) {
  delete event;
  return 0;
}

// All kernels are in this library, so the image is not read.
DRIVER cuModuleLoadData(void **module) {
  Dl_info self;
  dladdr(&usedBytes, &self);
  return give(module, dlopen(self.dli_fname, RTLD_NOW));
}

DRIVER cuModuleUnload(void *module) { return dlclose(module); }

DRIVER cuModuleGetFunction(void **function, void *module, const char *name) {
  *function = dlsym(module, name);
  return *function == nullptr ? NOT_FOUND : 0;
}

DRIVER cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks) { return give(blocks, 2); }

// Kernels take only integers and pointers, and the back end always passes sixteen places for them.
DRIVER cuLaunchKernel(void (*kernel)(...), u32 blocks, u32, u32, u32 threads, u32, u32, u32, void *, u64 **at) {
  std::lock_guard lock(card);
  runGrid(blocks, threads, [&] {
    kernel(*at[0], *at[1], *at[2], *at[3], *at[4], *at[5], *at[6], *at[7], *at[8], *at[9], *at[10], *at[11], *at[12],
           *at[13], *at[14], *at[15]);
  });
  return 0;
}
