#pragma once

#include "os/cache.hpp"

namespace condacuda {

/// nvcc with one host compiler, as a build would call it.
struct NvccCall {
  std::string nvcc;
  std::string host;
  Strings flags;
  Variables environment;
  /// Stands for whatever else could change the result.
  Strings key;

  Strings command(const Strings& arguments) const;
};

struct QuickResult {
  bool compiles = false;
  std::string output;
  /// The first error from including <immintrin.h>, if that fails.
  std::string intrinsics_error;
  /// Flags with which it was then seen to compile.
  Strings intrinsics_cure;
};

/// Compiles and links a small program, as enable_language(CUDA) will, and tries the intrinsics.
QuickResult quick_compile(const NvccCall& call, const os::Cache& cache,
                          const std::string& work_folder);

}  // namespace condacuda
