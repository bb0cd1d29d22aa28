#pragma once

#include "bridge/script.hpp"
#include "flow/job.hpp"

namespace condacuda {

/// What steers CMake to the plan's toolkit and compilers, and what the targets are made from.
void write_plan(const Job& job, const Plan& plan, Script& script);
}  // namespace condacuda
