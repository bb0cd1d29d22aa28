#pragma once

#include "report/finding.hpp"
#include "toolkit/discovery.hpp"

namespace condacuda {

/// The files that `inspect` is to look at.

struct Subject {
  std::string path;
  /// What the user calls it; for a wheel's file, the wheel's path and its place there.
  std::string shown;
  /// The user gave this very file.
  bool is_named = false;
  /// The installed package that it is part of; empty for the user's own.
  std::string package;
};

/// Walks folders, and unpacks wheels under `scratch`. Says what it cannot read.
Decision<std::vector<Subject>> gather_files(const Strings& paths, const Surroundings& where,
                                            const std::string& scratch);

}  // namespace condacuda
