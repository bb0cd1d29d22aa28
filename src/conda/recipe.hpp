#pragma once

#include "conda/manager.hpp"
#include "device/machine.hpp"

/// What goes into a new environment.
namespace condacuda {

/// The `cuda-version` spec: `release` if known, else whatever these machines can run.
std::string release_spec(const Version& release, const Survey& machines);
/// conda-forge's cuda-nvcc brings a host compiler that fits.
Strings environment_specs(const std::string& release, const Strings& components);

/// Where the user's tool keeps environments that have a name.
std::string named_environments_folder(const PackageManager& manager, const Variables& environment);

/// Whether this line of a conda tool's output starts its account of a failure.
bool starts_solver_error(const std::string& line);
/// The few lines of that account that give the reason.
Strings solver_reason(const Strings& account);

}  // namespace condacuda
