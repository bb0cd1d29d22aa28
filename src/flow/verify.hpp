#pragma once

#include "checks/audit.hpp"
#include "flow/trial.hpp"

namespace condacuda {

enum class TrialOrigin : std::uint8_t { cache, built, failed };

/// Audits the trial, and the files that CMake resolved, then runs the kernel on each GPU.
void verify(const Job& job, Plan& plan, const Trial& trial, TrialOrigin origin,
            std::vector<Resolved> resolved);
/// The same, building the trial without CMake.
void build_and_verify(const Job& job, Plan& plan, const std::vector<Resolved>& resolved = {});

/// What the plan's builds may use, and the variables that could bring in anything else.
AuditScope audit_scope(const Job& job, const Plan& plan);
}  // namespace condacuda
