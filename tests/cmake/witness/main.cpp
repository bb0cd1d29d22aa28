// Tells what it was built from, and which runtime it loaded.
#include <cuda_runtime.h>

#include <cstdio>

void describe_kernel_file();

int main() {
  int runtime = 0;
  cudaRuntimeGetVersion(&runtime);
  std::printf("runtime=%d.%d\n", runtime / 1000, runtime % 1000 / 10);
  std::printf("cpp_headers=%d.%d\n", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  std::printf("cpp_compiler=%s\n", __VERSION__);
#ifdef WITH_KERNEL
  describe_kernel_file();
#endif
}
