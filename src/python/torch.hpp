#pragma once

#include "device/gpu_code.hpp"
#include "host/compiler.hpp"
#include "python/environment.hpp"

namespace condacuda {

/// An installed PyTorch, read from its files. Importing it takes seconds, and fails in just the
/// environments that need a diagnosis.
struct Torch {
  /// Empty if there is none.
  std::string folder;
  /// Why it cannot be built against with CUDA, if so: "a CPU build".
  std::string unfit;
  /// "2.5.1+cu124".
  std::string version;
  Version cuda;
  /// "new" or "old".
  std::string string_abi;
  /// The newest compilers that its extension builder takes.
  HostGate gate;
  std::string library_dir;
  /// The wheels that hold its CUDA libraries, each a folder with include/ and lib/.
  Strings wheels;

  bool found() const { return !folder.empty(); }
  /// What a process has loaded once it has imported it, by name.
  Variables libraries() const;
  /// Throws std::runtime_error if it cannot be read.
  GpuCode gpu_code() const { return read_gpu_code(library_dir + "/libtorch_cuda.so"); }
  /// The flag with which code agrees with it on std::string.
  std::string abi_definition() const {
    return std::string("_GLIBCXX_USE_CXX11_ABI=") + (string_abi == "old" ? "0" : "1");
  }
};

Torch read_torch(const PythonEnvironment& python);

/// Throws Stop unless there is one that is built for CUDA.
Torch require_torch(const PythonEnvironment& python);

}  // namespace condacuda
