#pragma once

#include "host/compiler.hpp"

namespace condacuda {

/// nvcc with one host compiler, the flags and the environment: all that it takes to compile.
struct CudaCompiler {
  std::string nvcc;
  /// What it compiles for: "75", "90", "90a".
  Strings architectures;
  Compiler host;
  /// The versions of its packages, and the stamps of its helper programs.
  Strings parts;
  /// The flags variables, by their CMake names.
  Variables flags;
  Variables environment;

  Strings flag_words(const std::string& variable) const;
  /// nvcc with the host compiler and the CUDA flags, then these arguments.
  Strings command(const Strings& arguments) const;
  /// A run of any compiler in this one's environment.
  os::Command job(const Strings& words) const;
  /// Changes whenever the result of that command might.
  Strings cache_key(const Strings& arguments) const;
  /// For compiles whose code is never run. It does not depend on the GPUs, so nor does the cache.
  std::string any_architecture() const;
};

}  // namespace condacuda
