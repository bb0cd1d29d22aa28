#pragma once

#include "plan/plan.hpp"
#include "report/report.hpp"

namespace condacuda {

/// The plan as people read it.
Report summarize(const Request& request, const Plan& plan);
/// The plan as programs read it: report.json, and the output of --json.
std::string report_document(const Request& request, const Plan& plan);

}  // namespace condacuda
