#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

namespace {

constexpr size_t order = 64;
constexpr size_t cells = order * order;
using Matrix = std::vector<float>;

Matrix square_on_cpu(const Matrix& a) {
  Matrix product(cells);
  for (size_t column = 0; column < order; ++column) {
    for (size_t row = 0; row < order; ++row) {
      for (size_t k = 0; k < order; ++k)
        product[column * order + row] += a[k * order + row] * a[column * order + k];
    }
  }
  return product;
}

bool square_on_gpu(const Matrix& a, Matrix& product) {
  const size_t bytes = cells * sizeof(float);
  const int n = static_cast<int>(order);
  const float one = 1;
  const float zero = 0;
  float* both = nullptr;
  cublasHandle_t handle = nullptr;
  const bool done =
      cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS &&
      cudaMalloc(&both, 2 * bytes) == cudaSuccess &&
      cudaMemcpy(both, a.data(), bytes, cudaMemcpyHostToDevice) == cudaSuccess &&
      cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, both, n, both, n, &zero,
                  both + cells, n) == CUBLAS_STATUS_SUCCESS &&
      cudaMemcpy(product.data(), both + cells, bytes, cudaMemcpyDeviceToHost) == cudaSuccess;
  cudaFree(both);
  cublasDestroy(handle);
  return done;
}

}  // namespace

int main() {
  int major = 0;
  cublasGetProperty(MAJOR_VERSION, &major);
  std::printf("cuBLAS %d\n", major);
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    std::puts("There is no usable GPU, so the product was not computed.");
    return 0;
  }

  // Small whole numbers keep every sum exact.
  Matrix a(cells);
  for (size_t i = 0; i < cells; ++i) a[i] = static_cast<float>(i % 7);
  Matrix product(cells);
  const bool right = square_on_gpu(a, product) && product == square_on_cpu(a);
  std::puts(right ? "The product is right." : "The product is WRONG.");
  return right ? 0 : 1;
}
