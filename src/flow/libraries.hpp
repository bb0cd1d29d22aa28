#pragma once

#include "flow/job.hpp"

namespace condacuda {

/// Will these prebuilt libraries link and load in a program built by this plan? The plan may have
/// only a C++ compiler and flags.
Findings check_libraries(const Job& job, const Plan& plan, const Strings& files);

}  // namespace condacuda
