#pragma once

#include "device/machine.hpp"

/// What goes into a new environment.
namespace condacuda {

/// The `cuda-version` spec: `release` if known, else whatever these machines can run.
std::string release_spec(const Version& release, const Machines& machines);
/// conda-forge's cuda-nvcc brings a host compiler that fits.
Strings environment_specs(const std::string& release, const Strings& components);

}  // namespace condacuda
