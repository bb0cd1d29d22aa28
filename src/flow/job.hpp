#pragma once

#include "flow/plan.hpp"
#include "flow/request.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

namespace condacuda {

/// A request, with the folders in which to work on it.
class Job {
 public:
  /// `work_folder` may be empty: one is then made, and removed with this object.
  Job(Request asked, const std::string& work_folder);

  /// Adds findings, less those that the user ignores. True if the plan still has no error.
  bool record(Plan& plan, Findings findings) const;
  /// Saves a tool's output where it outlives this run, and gives the path.
  std::string keep_log(const std::string& name, const std::string& text) const;

  Request request;
  os::Cache cache;
  std::string folder;

 private:
  std::optional<os::ScratchFolder> scratch_;
};

}  // namespace condacuda
