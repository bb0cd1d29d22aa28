#pragma once

#include <cstdint>
#include <exception>

#include "text/strings.hpp"

namespace condacuda {

enum class Severity : std::uint8_t { error, warning, note };

/// Each code is a promise to users, and has a section in docs/findings.md.
enum class Code : std::uint8_t {
  invalid_setting,
  unsupported_platform,
  unsupported_path,
  cache_unusable,
  toolkit_not_found,
  toolkit_conflict,
  toolkit_ambiguous,
  toolkit_version,
  nvcc_missing,
  nvcc_broken,
  stale_build,
  mixed_packages,
  package_damaged,
  record_unreadable,
  mixed_toolkits,
  environment_leak,
  component_missing,
  component_mismatch,
  mpi_not_cuda_aware,
  host_missing,
  host_unsupported,
  host_mismatch,
  host_headers,
  cxx11_abi,
  runtime_too_old,
  run_path_unsafe,
  library_not_found,
  file_unreadable,
  arch_unsupported,
  arch_not_runnable,
  no_device,
  driver_stub,
  driver_too_old,
  driver_older_minor,
  driver_broken,
  device_busy,
  device_insufficient,
  device_not_validated,
  kernel_failed,
  launcher_failed,
  node_silent,
  create_failed,
  trial_failed,
};

/// The names of all codes, in the order above.
const Strings& code_names();
std::string name_of(Code code);
std::string name_of(Severity severity);

struct Fix {
  std::string text;
  /// Set when this one command cures the fault.
  Strings command;
  /// The environment that the command makes, if it makes one.
  std::string new_environment;
};

struct Finding {
  Code code = Code::trial_failed;
  Severity severity = Severity::error;
  /// A headline, then a line for each detail.
  std::string message;
  Fix fix;
};

using Findings = std::vector<Finding>;

bool has_error(const Findings& findings);
/// Turns findings with these codes into notes.
void demote(Findings& findings, const Strings& ignored_codes);

/// An error past which there is nothing to build with, so that it cannot be ignored.
struct Stop : std::exception {
  Stop(Code code, std::string message, Fix fix = {});
  explicit Stop(Finding cause) : finding(std::move(cause)) {}
  const char* what() const noexcept override { return finding.message.c_str(); }

  Finding finding;
};

/// "`setting` cannot be `value`", with what is valid.
Stop invalid_setting(const std::string& setting, const std::string& value,
                     const std::string& valid);

}  // namespace condacuda
