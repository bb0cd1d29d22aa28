#pragma once

#include "steps/architectures.hpp"
#include "steps/build_folder.hpp"
#include "steps/frameworks.hpp"
#include "steps/linking.hpp"
#include "steps/provision.hpp"
#include "steps/trial.hpp"
#include "trial/detection.hpp"

namespace condacuda {

enum class Caller : std::uint8_t {
  command,
  /// `run` and `shell-hook`, which prepare another build system's work.
  wrapper,
  package,
  toolchain
};

/// The CMake that asks. Empty for a command.
struct CMakeRun {
  /// Where the build folder keeps what CMake has detected of nvcc.
  std::string detection_file;
  DetectionQuery detection;
  BuildStyle style;
  bool enable_cuda = true;
  bool cxx_is_enabled = false;
  /// It has no setting whose effect on a build only CMake knows, such as a toolchain file.
  bool is_plain = true;
  /// An earlier find_package of this configure has seen the kernel pass.
  bool gate_is_open = false;
  /// CondaCUDA_INSPECT.
  bool inspects_all = false;
  /// Which of the variables that we may set have a value in the cache.
  Strings cached;
  /// All that may change what CMake detects or builds.
  Variables settings;
  /// The settings that hold paths, with each made absolute.
  Variables anchored;
};

/// What the user asked for, through CMake or the command line: checked, and parted by step.
struct Request {
  Caller caller = Caller::command;
  Surroundings where;
  Codes ignored;
  CacheSettings cache;
  CMakeRun cmake;

  ToolkitQuery toolkit;
  ProvisionQuery provision;
  FrameworkQuery frameworks;
  BuildFolder build_folder;
  ShellQuery shell;
  ComponentQuery components;
  CompilerQuery compilers;
  GpuQuery gpus;
  ArchitectureQuery architectures;
  LinkQuery linking;

  bool builds_kernel() const { return compilers.builds_kernel; }
  /// The result is for a build that knows nothing of us.
  bool for_foreign_build() const {
    return caller == Caller::wrapper || caller == Caller::toolchain;
  }
};

/// `variables` go by their CMake names, whoever the caller is. Throws Stop for a value that is not
/// valid, naming it as this caller spells it.
Request make_request(Caller caller, const Variables& variables, Variables environment);

}  // namespace condacuda
