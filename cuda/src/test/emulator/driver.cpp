// The part of NVIDIA's driver that the back end calls, for two cards of two multiprocessors whose memory is the host's.
// Work is done as it is queued, so this checks arithmetic and indexing, but neither races nor speed.
//
// It is stricter about contexts than the real one. Memory, a stream, an event or a kernel may be used, and freed, only
// while its own card's context is current. A call that breaks this rule does nothing, fails, and is counted.
#include "device.cuh"
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <functional>
#include <map>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

#define DRIVER extern "C" __attribute__((visibility("default"))) int

// Leaves the call unless a context is current that owns all the given things, and its card works.
#define REQUIRE_CONTEXT(...)                                                                                           \
  if (int status = enter(__func__, {__VA_ARGS__})) return status

void runGrid(u32 blocks, u32 threadsEach, const std::function<void()> &body);

namespace {

constexpr int CARDS = 2, ARGUMENTS = 16;
constexpr u64 CARD_BYTES = 12ull << 30, ADDRESS_BYTES = 8ull << 40, PAGE_BYTES = 4096;
constexpr int OUT_OF_MEMORY = 2, INVALID_DEVICE = 101, INVALID_CONTEXT = 201, NOT_FOUND = 500, NOT_READY = 600;
constexpr int ILLEGAL_ADDRESS = 700;

// A card with its primary context. No address is used twice, so each tells its card, and a stale one faults.
struct Card {
  char *const addresses =
      static_cast<char *>(mmap(nullptr, ADDRESS_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  std::atomic<u64> reservedBytes, usedBytes;
  std::atomic<int> retained;
  std::atomic<bool> broken, hung, behind;

  char *reserve(u64 bytes) { return addresses + reservedBytes.fetch_add((bytes / PAGE_BYTES + 2) * PAGE_BYTES); }

  bool take(u64 bytes) {
    for (u64 used = usedBytes; bytes <= CARD_BYTES - used;) {
      if (usedBytes.compare_exchange_weak(used, used + bytes)) return true;
    }
    return false;
  }
};

struct Stream {
  Card *owner;
};

struct Event {
  Card *owner;
  std::chrono::steady_clock::time_point time;
};

// Its contents belong to the address, and are lost when it is unmapped.
struct Page {
  Card *owner;
  u64 bytes;
};

struct Function {
  Card *owner;
  void (*code)(...);
};

struct Module {
  Card *owner;
  void *library;
  std::map<void *, Function> functions;
};

struct Location {
  int type, ordinal;
};

struct PageProperties {
  int type, handles;
  Location location;
};

Card cards[CARDS];
thread_local Card *current;
thread_local std::vector<Card *> pushed;
std::atomic<int> misuses, blockedCalls;
std::atomic<bool> refusingToPin;
std::mutex allocating, launching;
std::map<void *, u64> allocations;

template <class T, class Value> int give(T *result, Value value) {
  *result = value;
  return 0;
}

Card *ownerOf(const void *address) {
  for (Card &card : cards) {
    if (u64(address) - u64(card.addresses) < ADDRESS_BYTES) return &card;
  }
  return nullptr;
}

int enter(const char *call, std::initializer_list<Card *> owners) {
  bool allowed = current != nullptr && current->retained > 0;
  for (Card *owner : owners) allowed &= owner == current;
  if (!allowed) {
    fprintf(stderr, "emulator: %s under the wrong context\n", call);
    misuses++;
    return INVALID_CONTEXT;
  }
  blockedCalls += 1;
  while (current->hung) usleep(1000);
  blockedCalls -= 1;
  return 0;
}

int fault() { return current->broken ? ILLEGAL_ADDRESS : 0; }

// Fresh memory is not zero on a card either.
int makeUsable(void *address, u64 bytes, u64 dirtyBytes) {
  return mprotect(address, bytes, PROT_READ | PROT_WRITE) || !memset(address, 0xa5, std::min(bytes, dirtyBytes));
}

int discard(void *address, u64 bytes) {
  return mmap(address, bytes, PROT_NONE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == MAP_FAILED;
}

template <class T> int destroy(T *object) {
  delete object;
  return fault();
}

} // namespace

// Not part of the driver: tests call these.
DRIVER refuseToPin(bool refusing) { return give(&refusingToPin, refusing); }
DRIVER breakCard(int ordinal, bool broken) { return give(&cards[ordinal].broken, broken); }
DRIVER hangCard(int ordinal, bool hung) { return give(&cards[ordinal].hung, hung); }
DRIVER keepEventsPending(int ordinal, bool pending) { return give(&cards[ordinal].behind, pending); }
DRIVER countBlockedCalls() { return blockedCalls; }
DRIVER countUsedMebibytes(int ordinal) { return cards[ordinal].usedBytes >> 20; }
DRIVER takeMisuses() { return misuses.exchange(0); }

DRIVER cuInit() { return 0; }
DRIVER cuDriverGetVersion(int *version) { return give(version, 13000); }

DRIVER cuGetErrorName(int status, const char **name) {
  return give(name, status == INVALID_CONTEXT   ? "CUDA_ERROR_INVALID_CONTEXT"
                    : status == ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS"
                                                : "an emulated error");
}

DRIVER cuDeviceGetCount(int *count) { return give(count, CARDS); }
DRIVER cuDeviceGet(int *device, u32 ordinal) { return ordinal < CARDS ? give(device, ordinal) : INVALID_DEVICE; }
DRIVER cuDeviceGetName(char *name) { return strcpy(name, "Emulated card") == nullptr; }
DRIVER cuDeviceTotalMem_v2(u64 *bytes) { return give(bytes, CARD_BYTES); }

DRIVER cuDeviceGetUuid(char *uuid, int device) { return memset(uuid, 0xa0 + device, 16) == nullptr; }

DRIVER cuDeviceGetAttribute(int *value, int attribute, int device) {
  // The PCI bus, device and domain.
  if (attribute == 33 || attribute == 34 || attribute == 50) return give(value, attribute == 33 ? 0x3b + device : 0);
  // Clock, multiprocessors, memory clock, bus width, threads each, the architecture, and virtual memory.
  static const std::map<int, int> values{{13, 1000}, {16, 2}, {36, 1000}, {37, 128},
                                         {39, 2048}, {75, 9}, {76, 0},    {102, 1}};
  return give(value, values.at(attribute));
}

DRIVER cuDevicePrimaryCtxRetain(Card **context, int device) {
  cards[device].retained++;
  return give(context, &cards[device]);
}

DRIVER cuDevicePrimaryCtxRelease_v2(int device) {
  if (cards[device].retained-- > 0) return 0;
  cards[device].retained++, misuses++;
  return INVALID_CONTEXT;
}

DRIVER cuCtxSetCurrent(Card *context) { return give(&current, context); }

DRIVER cuCtxPushCurrent_v2(Card *context) {
  pushed.push_back(current);
  return give(&current, context);
}

DRIVER cuCtxPopCurrent_v2() {
  current = pushed.back();
  pushed.pop_back();
  return 0;
}

DRIVER cuCtxSetLimit() {
  REQUIRE_CONTEXT();
  return fault();
}

DRIVER cuMemGetInfo_v2(u64 *free, u64 *total) {
  REQUIRE_CONTEXT();
  return fault() | give(free, CARD_BYTES - current->usedBytes) | give(total, CARD_BYTES);
}

DRIVER cuMemAlloc_v2(void **memory, u64 bytes) {
  REQUIRE_CONTEXT();
  if (fault()) return fault();
  if (!current->take(bytes)) return OUT_OF_MEMORY;
  std::lock_guard lock(allocating);
  allocations[ *memory = current->reserve(bytes)] = bytes;
  return makeUsable(*memory, bytes, 64 << 20);
}

DRIVER cuMemFree_v2(void *memory) {
  REQUIRE_CONTEXT(ownerOf(memory));
  std::lock_guard lock(allocating);
  u64 bytes = allocations.extract(memory).mapped();
  current->usedBytes -= bytes;
  return discard(memory, bytes) | fault();
}

DRIVER cuMemCreate(Page **page, u64 bytes, const PageProperties *properties) {
  REQUIRE_CONTEXT(&cards[properties->location.ordinal]);
  if (fault()) return fault();
  return current->take(bytes) ? give(page, new Page{current, bytes}) : OUT_OF_MEMORY;
}

DRIVER cuMemRelease(Page *page) {
  REQUIRE_CONTEXT(page->owner);
  current->usedBytes -= page->bytes;
  return destroy(page);
}

DRIVER cuMemAddressReserve(void **address, u64 bytes) {
  REQUIRE_CONTEXT();
  return fault() ? fault() : give(address, current->reserve(bytes));
}

DRIVER cuMemAddressFree(void *address, u64 bytes) {
  REQUIRE_CONTEXT(ownerOf(address));
  return discard(address, bytes) | fault();
}

DRIVER cuMemMap(void *address, u64, u64, Page *page) {
  REQUIRE_CONTEXT(ownerOf(address), page->owner);
  return fault();
}

DRIVER cuMemSetAccess(void *address, u64 bytes, const Location *reader) {
  REQUIRE_CONTEXT(ownerOf(address), &cards[reader->ordinal]);
  return fault() ? fault() : makeUsable(address, bytes, 16 << 20);
}

DRIVER cuMemUnmap(void *address, u64 bytes) {
  REQUIRE_CONTEXT(ownerOf(address));
  return discard(address, bytes) | fault();
}

DRIVER cuMemHostRegister_v2() {
  REQUIRE_CONTEXT();
  return refusingToPin ? OUT_OF_MEMORY : fault();
}

DRIVER cuMemHostUnregister() {
  REQUIRE_CONTEXT();
  return fault();
}

DRIVER cuMemcpyHtoDAsync_v2(void *to, const void *from, u64 bytes, Stream *stream) {
  REQUIRE_CONTEXT(ownerOf(to), stream->owner);
  return fault() ? fault() : !memcpy(to, from, bytes);
}

DRIVER cuMemcpyDtoHAsync_v2(void *to, const void *from, u64 bytes, Stream *stream) {
  REQUIRE_CONTEXT(ownerOf(from), stream->owner);
  return fault() ? fault() : !memcpy(to, from, bytes);
}

DRIVER cuMemsetD8Async(void *to, unsigned char value, u64 bytes, Stream *stream) {
  REQUIRE_CONTEXT(ownerOf(to), stream->owner);
  return fault() ? fault() : !memset(to, value, bytes);
}

DRIVER cuStreamCreate(Stream **stream) {
  REQUIRE_CONTEXT();
  return fault() ? fault() : give(stream, new Stream{current});
}

DRIVER cuStreamWaitEvent(Stream *stream, Event *event) {
  REQUIRE_CONTEXT(stream->owner, event->owner);
  return fault();
}

DRIVER cuStreamSynchronize(Stream *stream) {
  REQUIRE_CONTEXT(stream->owner);
  return fault();
}

DRIVER cuStreamDestroy_v2(Stream *stream) {
  REQUIRE_CONTEXT(stream->owner);
  return destroy(stream);
}

DRIVER cuEventCreate(Event **event) {
  REQUIRE_CONTEXT();
  return fault() ? fault() : give(event, new Event{current, {}});
}

DRIVER cuEventRecord(Event *event, Stream *stream) {
  REQUIRE_CONTEXT(event->owner, stream->owner);
  return fault() | give(&event->time, std::chrono::steady_clock::now());
}

DRIVER cuEventQuery(Event *event) {
  REQUIRE_CONTEXT(event->owner);
  return current->behind ? NOT_READY : fault();
}

DRIVER cuEventSynchronize(Event *event) {
  REQUIRE_CONTEXT(event->owner);
  return fault();
}

DRIVER cuEventElapsedTime(float *millis, const Event *start, const Event *end) {
  REQUIRE_CONTEXT(start->owner, end->owner);
  return fault() | give(millis, std::chrono::duration<float, std::milli>(end->time - start->time).count());
}

DRIVER cuEventDestroy_v2(Event *event) {
  REQUIRE_CONTEXT(event->owner);
  return destroy(event);
}

// All kernels are in this library, so the image is not read.
DRIVER cuModuleLoadData(Module **module) {
  REQUIRE_CONTEXT();
  Dl_info self;
  dladdr(&misuses, &self);
  return fault() ? fault() : give(module, new Module{current, dlopen(self.dli_fname, RTLD_NOW), {}});
}

DRIVER cuModuleUnload(Module *module) {
  REQUIRE_CONTEXT(module->owner);
  dlclose(module->library);
  return destroy(module);
}

DRIVER cuModuleGetFunction(Function **function, Module *module, const char *name) {
  REQUIRE_CONTEXT(module->owner);
  void *code = dlsym(module->library, name);
  if (code == nullptr) return NOT_FOUND;
  return give(function, &(module->functions[code] = {current, reinterpret_cast<void (*)(...)>(code)}));
}

DRIVER cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Function *function) {
  REQUIRE_CONTEXT(function->owner);
  return give(blocks, 2);
}

// Kernels take only integers and pointers, and the back end always passes sixteen places for them. Their shared memory
// is static, so the cards take turns.
DRIVER cuLaunchKernel(Function *kernel, u32 blocks, u32, u32, u32 threads, u32, u32, u32, Stream *stream, u64 **at) {
  Card *pointee = current;
  for (int i = 0; i < ARGUMENTS; i++) {
    Card *owner = ownerOf(reinterpret_cast<void *>(*at[i]));
    if (owner != nullptr && owner != current) pointee = owner;
  }
  REQUIRE_CONTEXT(kernel->owner, stream->owner, pointee);
  if (fault()) return fault();
  std::lock_guard lock(launching);
  runGrid(blocks, threads, [&] {
    kernel->code(*at[0], *at[1], *at[2], *at[3], *at[4], *at[5], *at[6], *at[7], *at[8], *at[9], *at[10], *at[11],
                 *at[12], *at[13], *at[14], *at[15]);
  });
  return 0;
}
