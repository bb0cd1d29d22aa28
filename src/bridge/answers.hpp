#pragma once

#include "bridge/script.hpp"
#include "flow/plan.hpp"

/// The plan in CMake's terms.
namespace condacuda {

/// What steers CMake to the plan's toolkit and compilers, and what the targets are made from.
void write_plan(const Job& job, const Plan& plan, Script& script);
/// The CondaCUDA_ result variables.
void write_results(const Request& request, const Plan& plan, Script& script);
/// The findings, rendered by severity, for CMake to print.
void write_findings(const Findings& findings, const std::string& report, Script& script);

}  // namespace condacuda
