// A libcuda.so.1 that answers as an H200 does. Preloaded, it also stands in for the runtime calls
// that the deviceQuery program makes, since the real runtime works only with a real driver.
//
// TEST_GPU, or TEST_GPU_<rank> under a launcher, holds any of:
//   gpus=N  cc=80  api=12020    the machine
//   init=N  malloc=N  launch=N  the error that this call returns
//   crash=1 hang=1              in cuInit; 2 is in the launch
//   wrong=1                     the kernel's result
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

constexpr int h200_attributes[] = {
#include "h200_attributes.inc"
};

struct Answer {
  int arch;
  int warp_size;
  std::array<unsigned, 512> values;
};

struct Dimensions {
  unsigned x, y, z;
};

Answer device_memory;

int setting(const char* name, int usual = 0) {
  const char* text = std::getenv("TEST_GPU");
  for (const char* variable : {"SLURM_PROCID", "OMPI_COMM_WORLD_RANK"}) {
    const char* rank = std::getenv(variable);
    std::array<char, 32> ranked{};
    std::snprintf(ranked.data(), ranked.size(), "TEST_GPU_%s", rank == nullptr ? "" : rank);
    if (const char* own = std::getenv(ranked.data())) text = own;
  }
  const char* found = text == nullptr ? nullptr : std::strstr(text, name);
  return found == nullptr ? usual : std::atoi(found + std::strlen(name));
}

void misbehave(int stage) {
  if (setting("crash=") == stage) std::raise(SIGSEGV);
  if (setting("hang=") == stage) sleep(600);
}

int visible_gpus() {
  const char* list = std::getenv("CUDA_VISIBLE_DEVICES");
  if (list == nullptr) return setting("gpus=", 1);
  int count = *list == '\0' ? 0 : 1;
  for (; *list != '\0'; ++list) count += *list == ',' ? 1 : 0;
  return count;
}

__attribute__((constructor)) void leave_mark() {
  const char* path = std::getenv("TEST_GPU_MARK");
  if (std::FILE* file = path == nullptr ? nullptr : std::fopen(path, "w")) std::fclose(file);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): these are CUDA's names.
extern "C" {

int cuInit(unsigned /*flags*/) {
  misbehave(1);
  return setting("init=", visible_gpus() == 0 ? 100 : 0);
}

int cuDriverGetVersion(int* version) {
  *version = setting("api=", 13000);
  return 0;
}

int cuDeviceGetCount(int* count) {
  *count = visible_gpus();
  return 0;
}

int cuDeviceGet(int* device, int index) {
  *device = index;
  return 0;
}

int cuDeviceGetName(char* name, int size, int /*device*/) {
  std::snprintf(name, static_cast<size_t>(size), "%s",
                setting("cc=", 90) == 90 ? "NVIDIA H200" : "Test <GPU> & \"co\"");
  return 0;
}

int cuDeviceTotalMem_v2(size_t* bytes, int /*device*/) {
  *bytes = 150109880320U;
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  if (attribute < 1 || attribute > static_cast<int>(std::size(h200_attributes))) return 1;
  *value = h200_attributes[attribute - 1];
  if (attribute == 75) *value = setting("cc=", 90) / 10;
  if (attribute == 76) *value = setting("cc=", 90) % 10;
  return 0;
}

int cudaGetDeviceCount(int* count) { return cuDeviceGetCount(count); }

int cudaSetDevice(int /*device*/) { return 0; }

int cudaMalloc(void** memory, size_t /*bytes*/) {
  *memory = &device_memory;
  return setting("malloc=");
}

int cudaLaunchKernel(const void* /*kernel*/, Dimensions /*grid*/, Dimensions /*block*/,
                     void** arguments, size_t /*shared*/, void* /*stream*/) {
  misbehave(2);
  const unsigned seed = *static_cast<unsigned*>(arguments[1]);
  device_memory.arch = setting("cc=", 90) * 10;
  device_memory.warp_size = 32;
  for (unsigned i = 0; i < device_memory.values.size(); ++i)
    device_memory.values[i] = (seed + (i ^ 127U)) * 2654435761U;
  device_memory.values[300] += static_cast<unsigned>(setting("wrong="));
  return setting("launch=");
}

int cudaMemcpy(void* to, const void* from, size_t bytes, int /*kind*/) {
  std::memcpy(to, from, bytes);
  return 0;
}

int cudaFree(void* /*memory*/) { return 0; }
}
// NOLINTEND(readability-identifier-naming)
