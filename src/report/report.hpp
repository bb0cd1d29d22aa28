#pragma once

#include "report/finding.hpp"

namespace condacuda {

constexpr int report_schema = 1;

/// What every rendering needs. The JSON adds the facts behind it.
struct Report {
  /// What was chosen and why, and whether the kernel ran.
  Strings summary;
  Findings findings;
  bool device_validated = false;

  bool ok() const { return !has_error(findings); }
};

/// Worst first, and short enough for one screen; `rest` says where the others are.
std::string render_findings(Findings findings, bool colour = false,
                            const std::string& rest = "--json");
std::string render_text(const Report& report, bool colour = false);
std::string render_junit(const Report& report);
/// GitHub Actions' workflow commands, one annotation a finding.
std::string render_annotations(const Report& report);
/// For a bug report or a job summary: without the home folder and credentials.
std::string render_markdown(const Report& report, const std::string& home);

}  // namespace condacuda
