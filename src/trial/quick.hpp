#pragma once

#include "toolkit/cuda_compiler.hpp"

namespace condacuda {

struct QuickResult {
  bool compiles = false;
  std::string output;
  /// The first error from including <immintrin.h>, if that fails.
  std::string intrinsics_error;
  /// Flags with which it was then seen to compile.
  Strings intrinsics_cure;
};

/// Compiles and links a small program, as enable_language(CUDA) will, and tries the intrinsics.
QuickResult quick_compile(const CudaCompiler& cuda, const os::Cache& cache,
                          const std::string& work_folder);

}  // namespace condacuda
