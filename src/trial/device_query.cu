// The deviceQuery kernel. It is built with the project's own toolchain and flags, so it keeps to
// C++03 and to what every CUDA release has, and leaves out slow headers. The probe reads its
// output.
#include <cuda_runtime.h>

#include <cstdio>

#ifdef CONDACUDA_WITH_HOST_PART
unsigned condacuda_host_seed(const char* text);
#else
static unsigned condacuda_host_seed(const char* text) { return static_cast<unsigned>(text[0]); }
#endif

namespace {

const unsigned block_size = 128;
const unsigned block_count = 4;

struct Answer {
  int arch;
  int warp_size;
  unsigned values[block_size * block_count];
};

__host__ __device__ unsigned mix(unsigned seed, unsigned index) {
  return (seed + index) * 2654435761U;
}

// Each block reverses its values through shared memory, so its threads must really cooperate.
__global__ void query_kernel(Answer* answer, unsigned seed) {
  __shared__ unsigned tile[block_size];
  const unsigned index = blockIdx.x * block_size + threadIdx.x;
  tile[threadIdx.x] = mix(seed, index);
  __syncthreads();
  answer->values[index] = tile[block_size - 1 - threadIdx.x];
#ifdef __CUDA_ARCH__
  if (index == 0) {
    answer->arch = __CUDA_ARCH__;
    answer->warp_size = warpSize;
  }
#endif
}

cudaError_t run_on(int device, unsigned seed, Answer* result) {
  Answer* answer = NULL;
  cudaError_t error = cudaSetDevice(device);
  if (error == cudaSuccess) error = cudaMalloc(&answer, sizeof(Answer));
  if (error != cudaSuccess) return error;
  void* arguments[] = {&answer, &seed};
  error = cudaLaunchKernel(reinterpret_cast<const void*>(query_kernel), dim3(block_count),
                           dim3(block_size), arguments);
  if (error == cudaSuccess)
    error = cudaMemcpy(result, answer, sizeof(Answer), cudaMemcpyDeviceToHost);
  cudaFree(answer);
  return error;
}

bool is_correct(const Answer& answer, unsigned seed) {
  for (unsigned index = 0; index < block_size * block_count; ++index) {
    if (answer.values[index] != mix(seed, index ^ (block_size - 1))) return false;
  }
  return answer.arch > 0 && answer.warp_size > 0;
}

void report(const char* device, cudaError_t error, const Answer& answer, bool correct) {
  std::printf("condacuda-kernel device=%s error=%d arch=%d warp=%d correct=%d name=%s\n", device,
              static_cast<int>(error), answer.arch, answer.warp_size, correct ? 1 : 0,
              cudaGetErrorName(error));
  std::fflush(stdout);
}

}  // namespace

int main() {
  int count = 0;
  const cudaError_t start = cudaGetDeviceCount(&count);
  if (start != cudaSuccess) report("all", start, Answer(), false);
  for (int device = 0; start == cudaSuccess && device < count; ++device) {
    char name[16];
    std::snprintf(name, sizeof name, "%d", device);
    const unsigned seed = condacuda_host_seed(name);
    Answer answer = Answer();
    const cudaError_t error = run_on(device, seed, &answer);
    report(name, error, answer, error == cudaSuccess && is_correct(answer, seed));
  }
}
