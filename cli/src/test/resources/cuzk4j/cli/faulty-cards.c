// A driver with three cards, none of which opens. Card 0 has dropped off the bus, card 1 is too old, and another
// program has card 2 to itself. INIT_STATUS is what cuInit answers.
#include <stdlib.h>
#include <string.h>

enum { DEVICE_UNAVAILABLE = 46, UNKNOWN = 999 };

static int answer(int device) { return device == 0 ? UNKNOWN : 0; }

int cuInit(void) { return atoi(getenv("INIT_STATUS")); }
int cuDriverGetVersion(int *version) { return *version = 12020, 0; }
int cuGetErrorName(void) { return 1; }
int cuDeviceGetCount(int *count) { return *count = 3, 0; }
int cuDeviceGet(int *device, int ordinal) { return *device = ordinal, 0; }
int cuDeviceGetName(char *name, int size, int device) {
  return strcpy(name, device == 1 ? "GTX 1080" : "RTX 3090"), answer(device);
}
int cuDeviceTotalMem_v2(long *bytes, int device) { return *bytes = 24L << 30, answer(device); }
int cuDevicePrimaryCtxRetain(void) { return DEVICE_UNAVAILABLE; }

int cuDeviceGetUuid(char *uuid, int device) {
  for (int i = 0; i < 16; i++) uuid[i] = 0x11 * i + (i == 0 ? device : 0);
  return answer(device);
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  switch (attribute) {
  case 33:
    *value = 0x3a + device;
    break; // the PCI bus,
  case 34: // device
  case 50:
    *value = 0;
    break; // and domain
  case 75:
    *value = device == 1 ? 6 : 8;
    break;
  default:
    *value = 1;
  }
  return answer(device);
}
