#pragma once

#include "os/files.hpp"
#include "text/strings.hpp"

namespace condacuda {

/// A Python environment, read without running it.
struct PythonEnvironment {
  std::string prefix;
  /// Its own site-packages, then those of the base that a virtual one shares.
  Strings sites;

  /// The first `site/name` that exists, or nothing.
  std::string find(const std::string& name) const { return os::find_in(sites, name); }
};

/// For an interpreter or an environment's folder. No sites if it is neither.
PythonEnvironment python_at(const std::string& path);

/// The site-packages that a file lies in, or nothing.
std::string site_of(const std::string& path);

/// The version of each installed distribution, by its name in lower case with dashes.
Variables installed_distributions(const PythonEnvironment& python);

/// The libraries that packages load from their own folders before their extensions, by name.
Variables package_libraries(const Strings& sites);

}  // namespace condacuda
