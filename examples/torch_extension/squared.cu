// A PyTorch operator with a kernel of its own. The Python module is empty: importing it registers
// torch.ops.squared.apply.

#include <ATen/ATen.h>
#include <ATen/cuda/CUDAContext.h>
#include <Python.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

namespace {

__global__ void square(const float* in, float* out, int64_t count) {
  const int64_t index = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) out[index] = in[index] * in[index];
}

at::Tensor apply(const at::Tensor& given) {
  TORCH_CHECK(given.is_cuda() && given.scalar_type() == at::kFloat, "it takes floats on a GPU");
  const c10::cuda::CUDAGuard guard(given.device());
  const at::Tensor in = given.contiguous();
  at::Tensor out = at::empty_like(in);
  square<<<in.numel() / 256 + 1, 256, 0, at::cuda::getCurrentCUDAStream()>>>(
      in.data_ptr<float>(), out.data_ptr<float>(), in.numel());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return out;
}

PyModuleDef definition = {PyModuleDef_HEAD_INIT, "squared", nullptr, -1};

}  // namespace

TORCH_LIBRARY(squared, library) { library.def("apply", &apply); }

PyMODINIT_FUNC PyInit_squared() { return PyModule_Create(&definition); }
