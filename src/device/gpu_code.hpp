#pragma once

#include "device/architectures.hpp"
#include "text/version.hpp"

namespace condacuda {

/// The GPU code in a file, from the headers that nvcc writes. NVIDIA does not document them, so
/// what is new to us is refused.

/// One source file's code.
struct Container {
  Architectures architectures;
  /// The version of each PTX, by its target.
  std::map<std::string, Version> ptx_versions;
  /// Targets of code that waits for link-time optimisation.
  Strings link_time;
};

struct GpuCode {
  /// Only those with a kernel or a variable in them.
  std::vector<Container> containers;
  /// The relocatable code that a linked file was made from, whose PTX the driver can link again.
  std::vector<Container> linked_from;
  /// The major of the CUDA release that compiled it, or the least that it can be; 0 if nothing
  /// tells.
  int cuda_major = 0;
  bool major_is_exact = false;
  std::uint64_t bytes = 0;

  /// All of it, sorted.
  Architectures architectures() const;
  Strings link_time() const;
};

/// Throws std::runtime_error on a damaged file or an unknown format.
GpuCode read_gpu_code(const std::string& path);

/// The newest PTX that a driver for this CUDA release compiles.
Version newest_ptx(const Version& release);
/// The first CUDA release whose driver compiles this PTX.
Version release_for_ptx(const Version& ptx);

}  // namespace condacuda
