#pragma once

#include "device/machine.hpp"

namespace condacuda {

/// Runs `probe internal node [kernel]` under the launcher and gathers what comes back. Both
/// programs must be on a file system that the nodes see. With no kernel, the GPUs are only listed.
Machines ask_nodes(const Strings& launcher, const std::string& probe, const std::string& kernel,
                   Variables environment);

/// A line for each kind of node, and never more than a screen.
Strings describe_nodes(const Machines& machines);

}  // namespace condacuda
