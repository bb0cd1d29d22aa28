#include "report/report.hpp"

namespace condacuda {

std::string render_annotations(const Report& report) {
  std::string text;
  for (const auto& finding : report.findings) {
    const std::string level =
        finding.severity == Severity::note ? "notice" : name_of(finding.severity);
    const std::string message = trim(after(render_findings({finding}), "]: "));
    text += "::" + level + " title=condacuda " + name_of(finding.code) +
            "::" + replace_all(replace_all(message, "%", "%25"), "\n", "%0A") + "\n";
  }
  return text;
}

}  // namespace condacuda
