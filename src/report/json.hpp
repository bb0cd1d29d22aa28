#pragma once

#include "report/report.hpp"
#include "text/json.hpp"

namespace condacuda {

void to_json(Json& json, const Finding& finding);
void from_json(const Json& json, Finding& finding);

/// The document that users see, with `facts` between its verdict and its findings.
Json report_json(const Report& report, const Json& facts);
Report report_from_json(const Json& json);

/// Reads a saved report. Throws Stop, naming the file, if it is malformed or of a later schema.
Json read_report_file(const std::string& path);

}  // namespace condacuda
