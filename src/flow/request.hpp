#pragma once

#include "checks/devices.hpp"
#include "checks/stale.hpp"

namespace condacuda {

enum class Caller : std::uint8_t { command_line, package, toolchain };
enum class DeviceCheck : std::uint8_t { automatic, required, off };
enum class RunPath : std::uint8_t { install, build, off };

/// What the user asked for, through CMake or the command line, checked and tidied.
struct Request {
  Caller caller = Caller::command_line;
  /// By their CMake names, whoever the caller is.
  Variables variables;
  Surroundings where;
  ToolkitWish wish;
  Strings components;
  Strings optional_components;
  /// Each component that was typed in another letter case, and its proper name.
  Variables spellings;
  DeviceCheck device_check = DeviceCheck::automatic;
  DeviceNeeds needs;
  Strings launcher;
  Strings target_machines;
  RunPath run_path = RunPath::install;
  bool enable_language = true;
  /// The result is for a build that knows nothing of us, and so cannot name its components.
  bool for_foreign_build = false;
  Strings ignore;
  /// Empty when the cache is switched off.
  std::string cache_dir;
  std::uintmax_t cache_limit = 0;
  BuildState earlier;

  std::string variable(const std::string& name) const { return value_of(variables, name); }
  std::string from_environment(const std::string& name) const {
    return value_of(where.environment, name);
  }
  /// The project's C++ compiler with any launcher and options; nothing if it has none yet.
  std::string cxx_command() const;
  /// The definitions and options of the calling directory.
  std::string directory_options() const;
  bool cross_compiling() const;
  bool builds_kernel() const { return enable_language || device_check == DeviceCheck::required; }
};

/// Throws Stop for a value that is not valid, naming it as this caller spells it.
Request make_request(Caller caller, Variables variables, Variables environment);

/// "--device-check" for CondaCUDA_DEVICE_CHECK; nothing for a setting with no option.
std::string option_for_setting(const std::string& setting);
/// CMake's words for false, in any letter case.
bool means_off(const std::string& text);
/// "16G", "16 GiB", "16000MB"; a bare number is GiB.
std::optional<std::uint64_t> parse_memory(const std::string& text);

}  // namespace condacuda
