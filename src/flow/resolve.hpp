#pragma once

#include "conda/manager.hpp"
#include "flow/job.hpp"

namespace condacuda {

/// Makes every decision, and catches all that would make enable_language(CUDA) fail.
/// It stops at the first step that finds an error.
Plan resolve(const Job& job);

// Its steps, in order. Each may throw Stop.

/// Also checks the environment's packages. Gives the tool that fixes should use.
PackageManager plan_toolkit(const Job& job, Plan& plan);
/// The host compiler that the user's flags and variables name, once they have been taken out.
struct NamedHost {
  std::string setting;
  std::string value;
  /// What conda's activation set, which is only a default.
  std::string from_activation;
};
NamedHost plan_environment(const Job& job, Plan& plan);
void plan_components(const Job& job, Plan& plan, const PackageManager& manager);
void plan_compilers(const Job& job, Plan& plan, const NamedHost& named,
                    const PackageManager& manager);
void plan_architectures(const Job& job, Plan& plan);
void plan_linking(const Job& job, Plan& plan);

/// Set by conda's activation rather than by the user.
bool is_activation_compiler(const std::string& value, const Variables& environment);
}  // namespace condacuda
