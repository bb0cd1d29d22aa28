#pragma once

#include "checks/audit.hpp"
#include "conda/manager.hpp"
#include "steps/architectures.hpp"

/// What the project's own targets ended up with.
namespace condacuda {

struct ProjectTargets {
  /// Each distinct list of architectures that CUDA sources are compiled for.
  Strings architecture_lists;
  /// The absolute paths that they name, and the CUDA:: targets that do not exist.
  Strings named;
};

/// `lists` are the targets' lists of architectures; `code` is ours.
Findings check_target_architectures(const Strings& lists, const DeviceCode& code,
                                    const Toolkit& toolkit, const Gpus& gpus,
                                    const DeviceExpectation& expected);

/// `named` are the CUDA:: targets that they link and that do not exist.
Findings check_absent_targets(const Strings& named, const Toolkit& toolkit,
                              const PackageManager& manager);

/// `named` are the folders and libraries that they name.
Findings check_target_paths(const Strings& named, const AuditScope& scope);

}  // namespace condacuda
