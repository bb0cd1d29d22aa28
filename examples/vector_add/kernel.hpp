#pragma once

#include <cuda_runtime.h>

#include <vector>

/// Adds `b` to `a` on the GPU.
cudaError_t add_on_gpu(std::vector<float>& a, const std::vector<float>& b);
