#pragma once

#include "report/finding.hpp"
#include "toolkit/discovery.hpp"

namespace condacuda {

/// A setting that names a toolkit.
struct Binding {
  std::string setting;
  std::string value;
  bool from_environment = false;
  /// A value without a slash is an environment's name.
  bool takes_names = false;
};

/// What a build folder remembers of its choice.
struct EarlierChoice {
  std::string root;
  std::string reason;
  /// The binding that made the choice, as typed.
  std::string binding;
  /// What the shell offered then.
  std::string active_root;
  std::string shell_hint;
};

struct ToolkitQuery {
  std::vector<Binding> bindings;
  /// The compiler that the project has already enabled, if any.
  std::string enabled_nvcc;
  /// The user named that compiler; CMake did not search for it.
  bool enabled_by_name = false;
  ReleaseRange range;
  /// From CondaCUDA_USE_VERSION.
  Version release;
  bool needs_nvcc = true;
  /// What this caller calls CondaCUDA_ENV.
  std::string env_setting = "CondaCUDA_ENV";
  EarlierChoice earlier;

  bool accepts(const Version& version) const;
  std::string wanted() const;
};

struct Selection {
  Toolkit toolkit;
  EarlierChoice choice;
  Strings passed_over;
};

/// Throws Stop rather than fall through to a toolkit that the user did not ask for.
Decision<Selection> choose_toolkit(const ToolkitQuery& query, const Surroundings& where);
/// An error if the toolkit is not of a release that was asked for.
Findings check_release(const Toolkit& toolkit, const ToolkitQuery& query,
                       const Surroundings& where);

/// The way to a toolkit of another release: one that is here, or the command that makes one.
Fix fix_by_release(const Version& release, ToolkitQuery query, const Surroundings& where);

}  // namespace condacuda
