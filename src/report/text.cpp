#include "report/report.hpp"
#include "text/quoting.hpp"

namespace condacuda {
namespace {

// CMake adds its own heading and call stack, and the whole must fit 25 lines.
constexpr std::size_t line_budget = 14;
constexpr std::size_t most_details = 5;

std::string painted(const std::string& text, const char* style, bool colour) {
  return colour ? std::string("\033[") + style + "m" + text + "\033[0m" : text;
}

Strings finding_lines(const Finding& finding, bool colour) {
  const char* style = finding.severity == Severity::warning ? "1;33" : "1;36";
  if (finding.severity == Severity::error) style = "1;31";
  const std::string label = name_of(finding.severity) + "[" + name_of(finding.code) + "]";
  Strings lines;
  for (const auto& line : lines_of(printable(finding.message))) {
    if (lines.size() > most_details) break;
    lines.push_back(lines.empty() ? painted(label, style, colour) + ": " + line : "  " + line);
  }
  const std::string fix =
      finding.fix.command.empty() ? finding.fix.text : shell_join(finding.fix.command);
  if (!fix.empty()) lines.push_back(painted("fix", "1;32", colour) + ": " + printable(fix));
  if (!finding.fix.alternative.empty()) lines.push_back(" or: " + finding.fix.alternative);
  return lines;
}

}  // namespace

std::string render_findings(Findings findings, bool colour, const std::string& rest) {
  std::stable_sort(findings.begin(), findings.end(),
                   [](const Finding& a, const Finding& b) { return a.severity < b.severity; });
  Strings lines;
  Strings left_out;
  for (const auto& finding : findings) {
    const Strings more = finding_lines(finding, colour);
    if (left_out.empty() && lines.size() + more.size() < line_budget) {
      append(lines, more);
    } else {
      add_unique(left_out, name_of(finding.code));
    }
  }
  if (!left_out.empty())
    lines.push_back("also found: " + join(left_out, ", ") + " (see " + rest + ")");
  return lines.empty() ? "" : join(lines, "\n") + "\n";
}

std::string render_text(const Report& report, bool colour) {
  std::string text;
  for (const auto& line : report.summary) text += printable(line) + "\n";
  return text + render_findings(report.findings, colour);
}

}  // namespace condacuda
