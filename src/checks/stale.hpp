#pragma once

#include "report/finding.hpp"
#include "toolkit/selection.hpp"

namespace condacuda {

/// What a build folder was configured with. CMake keeps it in its cache and never looks inside.
struct BuildState {
  EarlierChoice choice;
  /// The version of nvcc, of the compilers and of each CUDA package.
  Variables versions;
  std::string host;
  std::string cxx;
  /// The GPUs' architectures, for a later configure on a machine without them.
  Strings native;
  /// The toolkit's own folders on CPATH, which CMake has taken for granted ever since.
  Strings own_include_path;
};

/// CMake detects compilers once and judges objects by their dates, so neither follows a change.
Findings check_stale(const BuildState& earlier, const BuildState& now,
                     const Strings& fresh_command);

}  // namespace condacuda
