#pragma once

#include "report/report.hpp"
#include "text/json.hpp"

namespace condacuda {

void to_json(Json& json, const Finding& finding);
void from_json(const Json& json, Finding& finding);

/// The document that users see, with `facts` between its verdict and its findings.
Json report_json(const Report& report, const Json& facts);
Report report_from_json(const Json& json);

/// The reports in a file or a pipe: at least one. Throws Stop, naming the file, if one is malformed
/// or of a later schema.
std::vector<Json> read_reports(const std::string& path);
/// The same, where there must be just one.
Report read_report(const std::string& path);

}  // namespace condacuda
