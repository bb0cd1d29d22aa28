#pragma once

#include "export/presets.hpp"
#include "steps/toolkit.hpp"
#include "toolkit/discovery.hpp"

namespace condacuda {

struct PresetOptions {
  std::string project;
  /// A configure preset of the user's, such as Conan's or vcpkg's, to build on.
  std::string inherits;
  bool provision = false;
};

struct AddedPresets {
  std::string file;
  MergedPresets merged;
  /// They ask only for a release, and the project shows no sign of calling find_package.
  bool need_toolchain_file = false;
  /// The file that has each name that was taken.
  Variables taken;
};

/// Presets that hold no path, in the project's CMakePresets.json.
AddedPresets add_portable_presets(const PresetOptions& options,
                                  const std::vector<Version>& releases,
                                  const Variables& environment);

/// Presets for the toolkit that is named, or for each one here, in its CMakeUserPresets.json.
AddedPresets add_local_presets(const PresetOptions& options, const ToolkitQuery& query,
                               const Surroundings& where);

}  // namespace condacuda
