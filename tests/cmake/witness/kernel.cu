#include <cstdio>

__global__ void kernel() {}

void describe_kernel_file() {
  std::printf("nvcc=%d.%d\n", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
  std::printf("cu_headers=%d.%d\n", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  std::printf("cu_compiler=%s\n", __VERSION__);
}
