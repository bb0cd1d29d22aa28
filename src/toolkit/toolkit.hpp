#pragma once

#include "text/strings.hpp"
#include "text/version.hpp"

namespace condacuda {

/// Where one CUDA toolkit keeps its parts, whatever its layout. Folders are real paths.
struct Toolkit {
  std::string root;
  /// Holds include/ and the libraries: the root, or its targets/<platform>.
  std::string target_dir;
  /// Empty in a toolkit that has only libraries.
  std::string nvcc;
  Version version;
  /// "conda", "conda-flat", "cudatoolkit", "pip", "hpc-sdk", "debian" or "classic".
  std::string layout;
  /// The conda environments that it is spread over: its root, and PREFIX in a package build.
  Strings prefixes;
  Strings include_dirs;
  Strings library_dirs;
  Strings stub_dirs;
  /// Prefixes with include/ and lib/, where its cuDNN and NCCL would be.
  Strings companion_dirs;

  bool is_conda() const { return !prefixes.empty(); }
  bool has_headers() const;
  bool owns(const std::string& path) const;
  /// "environment cuda12", or "the toolkit in /usr/local/cuda-13.0".
  std::string title() const;
};

/// The toolkit that `path` belongs to. The path may be its nvcc, a link or a script that leads
/// there, its root, or any of its usual folders.
std::optional<Toolkit> toolkit_at(const std::string& path, const Variables& environment,
                                  const std::string& processor);

/// In a conda package build, nvcc is in BUILD_PREFIX and the libraries are in PREFIX.
void add_host_prefix(Toolkit& toolkit, const std::string& prefix, const std::string& processor);

/// Searched by the compiler, linker or loader without being named.
bool is_system_folder(const std::string& folder);

}  // namespace condacuda
