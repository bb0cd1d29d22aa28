#include "kernel.hpp"

namespace {

__global__ void add(float* a, const float* b, unsigned count) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) a[index] += b[index];
}

}  // namespace

cudaError_t add_on_gpu(std::vector<float>& a, const std::vector<float>& b) {
  const auto count = static_cast<unsigned>(a.size());
  const size_t bytes = count * sizeof(float);
  float* both = nullptr;
  cudaError_t error = cudaMalloc(&both, 2 * bytes);
  if (error != cudaSuccess) return error;
  cudaMemcpy(both, a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(both + count, b.data(), bytes, cudaMemcpyHostToDevice);
  add<<<(count + 255) / 256, 256>>>(both, both + count, count);
  error = cudaGetLastError();
  if (error == cudaSuccess) error = cudaMemcpy(a.data(), both, bytes, cudaMemcpyDeviceToHost);
  cudaFree(both);
  return error;
}
