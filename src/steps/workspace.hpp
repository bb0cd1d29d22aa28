#pragma once

#include "os/cache.hpp"
#include "os/folders.hpp"
#include "report/finding.hpp"

namespace condacuda {

struct CacheSettings {
  /// Empty when the cache is switched off.
  std::string folder;
  std::uintmax_t limit = os::Cache::default_limit;
  /// For what builds and programs depend on, which is therefore not in the cache. May be empty.
  std::string data_folder;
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
  /// Where classic CUDA_HOME folders go. Makefiles split a path at its spaces, so it has none if
  /// that can be helped.
  std::string homes() const;

  os::Cache cache;
  std::string folder;

 private:
  std::optional<os::ScratchFolder> scratch_;
  std::string data_folder_;
};

}  // namespace condacuda
