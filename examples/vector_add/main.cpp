#include <cstdio>
#include <numeric>

#include "kernel.hpp"

int main() {
  int runtime = 0;
  cudaRuntimeGetVersion(&runtime);
  std::printf("CUDA runtime %d.%d\n", runtime / 1000, runtime % 1000 / 10);
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    std::puts("There is no usable GPU, so the kernel was not run.");
    return 0;
  }

  std::vector<float> sum(100000);
  std::iota(sum.begin(), sum.end(), 0.0F);
  const std::vector<float> values = sum;
  const cudaError_t error = add_on_gpu(sum, values);
  if (error != cudaSuccess) {
    std::printf("The kernel failed: %s\n", cudaGetErrorString(error));
    return 1;
  }
  for (size_t i = 0; i < sum.size(); ++i) {
    if (sum[i] != 2 * values[i]) {
      std::printf("Sum %zu is wrong.\n", i);
      return 1;
    }
  }
  std::printf("All %zu sums are right.\n", sum.size());
}
