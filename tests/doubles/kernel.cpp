// Stands in for the deviceQuery program in the unit tests. The test driver is linked into it.
#include <array>
#include <cstdio>

#include "driver.cpp"

int main() {
  int count = 0;
  cudaGetDeviceCount(&count);
  for (int device = 0; device < count; ++device) {
    void* memory = nullptr;  // NOLINT(misc-const-correctness): CUDA takes it as void**.
    unsigned seed = 0;
    std::array<void*, 2> arguments{static_cast<void*>(&memory), &seed};
    int error = cudaMalloc(&memory, 0);
    if (error == 0) error = cudaLaunchKernel(nullptr, {}, {}, arguments.data(), 0, nullptr);
    std::printf("condacuda-kernel device=%d error=%d arch=%d warp=32 correct=%d name=cudaError\n",
                device, error, device_memory.arch, 1 - setting("wrong="));
  }
}
