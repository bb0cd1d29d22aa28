#pragma once

#include "os/cache.hpp"
#include "os/folders.hpp"
#include "report/finding.hpp"

namespace condacuda {

struct CacheSettings {
  /// Empty when the cache is switched off.
  std::string folder;
  std::uintmax_t limit = os::Cache::default_limit;
};

/// The folders in which the steps work.
class Workspace {
 public:
  /// With no `work_folder`, one is made, and removed with this object.
  explicit Workspace(const CacheSettings& settings, const std::string& work_folder = "");

  /// Saves a tool's output where it outlives this run, and gives the path.
  std::string keep_log(const std::string& name, const std::string& text) const;
  /// A note, if the cache is not where it was meant to be.
  Findings findings() const;
  /// Where classic CUDA_HOME folders go.
  std::string homes() const { return cache.folder() + "/homes"; }

  os::Cache cache;
  std::string folder;

 private:
  std::optional<os::ScratchFolder> scratch_;
};

}  // namespace condacuda
