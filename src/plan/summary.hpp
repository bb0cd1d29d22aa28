#pragma once

#include "plan/plan.hpp"
#include "report/report.hpp"

namespace condacuda {

/// The plan as people read it.
Report summarize(const Request& request, const Plan& plan);
/// The plan as programs read it: report.json, and the output of --json.
std::string report_document(const Request& request, const Plan& plan);

/// The summary's line on what is built, and who chose it; empty if no kernel is built.
std::string architectures_line(const Plan& plan);

}  // namespace condacuda
