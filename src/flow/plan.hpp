#pragma once

#include "checks/stale.hpp"
#include "device/architectures.hpp"
#include "device/machine.hpp"
#include "host/compiler.hpp"
#include "toolkit/components.hpp"

namespace condacuda {

/// Every decision, and what has been found so far. resolve fills it, and verify completes it.
struct Plan {
  Toolkit toolkit;
  Strings passed_over;
  BuildState state;
  /// What nvcc can compile for.
  Strings supported;
  /// The stamps of nvcc's helper programs.
  std::string tools;

  Compiler host;
  Compiler cxx;
  std::string host_reason;
  /// The user left the C++ compiler to us.
  bool chose_cxx = false;

  /// In CMake's spelling; {"OFF"} if the project passes its own flags.
  Strings architectures;
  std::string architecture_reason;
  /// What `native` stands for.
  Strings native;
  bool native_asked = false;

  std::vector<Component> components;
  std::string mpi_wrapper;
  /// What programs need set when they run, such as MPI's switch for CUDA.
  Variables run_environment;

  Strings run_path;
  /// A libstdc++ to link in place of the C++ compiler's, if any.
  std::string cxx_runtime;
  std::string cuda_home;

  /// The flags variables, by their CMake names, less what led to other toolkits.
  Variables flags;
  /// What to change in the environment; an empty value unsets.
  Variables environment_changes;
  /// The variables from which another toolkit's folders were taken out.
  Strings dropped;

  /// This machine or the launcher's nodes; no groups if the driver was left alone.
  Survey survey;
  Survey targets;
  /// An earlier configure of this build folder got the answer from the launcher.
  bool survey_reused = false;
  bool trial_built = false;
  bool device_validated = false;

  Findings findings;

  bool ok() const { return !has_error(findings); }
  Architectures parsed_architectures() const;
  Variables changed_environment(Variables environment) const;
  /// The toolkit's folders first, then those of the components.
  Strings full_run_path() const;
  /// The C compiler that goes with `cxx`; nothing if there is none, or the user's CC stands.
  std::string c_compiler(const Variables& environment) const;
};

}  // namespace condacuda
