#pragma once

#include "conda/manager.hpp"
#include "os/process.hpp"

namespace condacuda {

/// Making an environment with the user's conda tool.

/// Installs `specs` in a folder that is ours. Until that has ended well, the folder holds a mark,
/// and doing it again finishes it. Throws Stop if it fails, or if another process is at it.
void fill_environment(PackageManager manager, const std::string& prefix, const Strings& specs,
                      const Variables& environment, const os::Child::Listener& say);

/// What an environment that was left half made is to hold; nothing for any other folder.
Strings unfinished_specs(const std::string& prefix);

/// Keeps later installs at the release that it has.
void pin_release(const std::string& prefix);

}  // namespace condacuda
