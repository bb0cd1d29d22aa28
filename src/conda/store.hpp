#pragma once

#include "os/process.hpp"
#include "text/strings.hpp"

namespace condacuda {

/// The environments that are made on demand, in envs/ of the data folder. One is never changed
/// once it is whole, since builds and programs depend on it.

bool is_provisioned(const std::string& prefix);
/// The whole ones.
Strings provisioned_environments(const std::string& data_folder);

struct Order {
  /// The same for the same need, so that all who have it share one environment.
  std::string name;
  Strings specs;
  /// The text of a lock file, in place of the specs.
  std::string lock;
};

/// Makes it, unless it is there or another process is making it, and gives its path. Throws Stop.
std::string provide_environment(const Order& order, const std::string& data_folder,
                                const Variables& environment, const os::Child::Listener& say);

/// Throws Stop for any folder but one of these.
void remove_provisioned(const std::string& prefix, const std::string& data_folder);

}  // namespace condacuda
