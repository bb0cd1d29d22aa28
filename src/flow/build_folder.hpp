#pragma once

#include "flow/job.hpp"

namespace condacuda {

/// Reports a stale build folder as far as the plan has got. True if there is no error.
bool check_build_folder(const Job& job, Plan& plan);

}  // namespace condacuda
