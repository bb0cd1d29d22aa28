#pragma once

#include "actions/gather.hpp"
#include "checks/gpu_code.hpp"
#include "device/gpu_code.hpp"
#include "host/binary.hpp"
#include "host/loader.hpp"
#include "report/finding.hpp"
#include "request/request.hpp"

namespace condacuda {

struct InspectedFile {
  Subject subject;
  Binary binary;
  /// Only for a file that the user named.
  std::string abi = "unknown";
  LoadResult load;
  GpuCode code;
  /// One for each GPU, if it has GPU code.
  std::vector<Verdict> verdicts;
};

struct Inspection {
  std::vector<GpuKind> gpus;
  /// Those that were named, and the others that have to do with CUDA.
  std::vector<InspectedFile> files;
  std::size_t files_seen = 0;
  Findings findings;
};

struct InspectQuery {
  Strings paths;
  /// Compute capabilities, in place of any machine's.
  std::vector<int> gpus;
  /// If not, each file's CUDA libraries must only agree with each other.
  bool toolkit_is_named = false;
  /// Hears how many files are done, and of how many.
  std::function<void(std::size_t, std::size_t)> progress = [](std::size_t, std::size_t) {};
};

Inspection inspect_files(const Request& request, const InspectQuery& query);

/// The file that speaks for each package, which is the one with the most GPU code, and each of the
/// user's own files with GPU code.
std::vector<const InspectedFile*> headline_files(const Inspection& inspection);

}  // namespace condacuda
