#pragma once

#include "toolkit/toolkit.hpp"

namespace condacuda {

/// Where to look from.
struct Surroundings {
  Variables environment;
  /// What relative paths are relative to.
  std::string working_folder;
  std::string project;
  Target target;
  /// Above usr/local and opt.
  std::string system_root;
  /// Where environments are made on demand.
  std::string data_folder;

  std::string variable(const std::string& name) const { return value_of(environment, name); }
  /// A path as the user typed it, made absolute.
  std::string path(const std::string& typed) const;
  /// The same for a file that is read, where "-" is standard input.
  std::string input(const std::string& typed) const;
  /// Files parted by semicolons or commas. A file whose own name has a comma is taken whole.
  Strings inputs(const std::string& list) const;
};

/// This process's own.
Surroundings surroundings_here(Variables environment);

struct Candidate {
  Toolkit toolkit;
  /// How it was found: "CUDA_HOME", "the active environment".
  std::string source;
};

std::optional<Candidate> active_toolkit(const Surroundings& where);
/// In the system's usual places.
std::vector<Candidate> system_toolkits(const Surroundings& where);
/// From CUDA_HOME, CUDA_PATH, PATH and the system's usual places, in that order.
std::vector<Candidate> ambient_toolkits(const Surroundings& where);
/// In every conda environment, active or not.
std::vector<Candidate> environment_toolkits(const Surroundings& where);
/// All of the above, each once.
std::vector<Candidate> all_toolkits(const Surroundings& where);

}  // namespace condacuda
