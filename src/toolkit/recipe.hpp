#pragma once

#include "device/machine.hpp"

/// What goes into a new environment.
namespace condacuda {

/// The `cuda-version` spec: `release` if known, else whatever these machines can run.
std::string release_spec(const Version& release, const Machines& machines,
                         const ReleaseRange& range = {});
/// conda-forge's cuda-nvcc brings a host compiler that fits.
Strings environment_specs(const std::string& release, const Strings& components);

/// The first release that is too new for these machines or for the project; unknown if none is.
Version release_bound(const Machines& machines, const ReleaseRange& range);

}  // namespace condacuda
