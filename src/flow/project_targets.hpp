#pragma once

#include "flow/plan.hpp"
#include "flow/request.hpp"

namespace condacuda {

/// Checks what the project's own targets ended up with: their lists of architectures, and the
/// folders, libraries and CUDA:: targets that they name.
Findings check_project_targets(const Request& request, const Plan& plan,
                               const Strings& architecture_lists, const Strings& named);

}  // namespace condacuda
