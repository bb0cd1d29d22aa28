#pragma once

#include "plan/plan.hpp"

/// What one call of the probe leaves for the next. Private: only this version reads it.
namespace condacuda {

void save_plan(const Plan& plan, const std::string& work_folder);
/// With the environment and the flags of this call, to which the project may have added.
Plan load_plan(const Request& request, const std::string& work_folder);

}  // namespace condacuda
