#pragma once

#include "host/binary.hpp"

namespace condacuda {

/// `user` needs a symbol version that `library` lacks.
struct VersionFault {
  std::string library;
  std::string version;
  std::string user;
};

/// What the system's loader would do with a file.
struct LoadResult {
  /// Each library's name, and the file that it resolves to; empty if there is none.
  Variables libraries;
  std::vector<VersionFault> version_faults;
  /// Why the loader gave up, if it did.
  std::string failure;
};

LoadResult parse_loader_trace(std::string_view output);
/// Asks the system's loader, never the one that the file names. Runs none of the file's code.
LoadResult trace_loading(const Binary& binary, Variables environment);

/// Linker flags for a run path that beats LD_LIBRARY_PATH, in the form both GCC and nvcc take.
Strings run_path_flags(const Strings& run_path);

/// It belongs to the GPU's machine, and may be absent from this one.
bool is_driver_library(const std::string& name);

}  // namespace condacuda
