#include "report/report.hpp"
#include "text/quoting.hpp"

namespace condacuda {

std::string render_junit(const Report& report) {
  std::string cases;
  int tests = 0;
  int failures = 0;
  const auto add = [&](const std::string& name, const std::string& body) {
    ++tests;
    cases +=
        R"(    <testcase classname="condacuda" name=")" + name + "\">" + body + "</testcase>\n";
  };
  if (report.ok())
    add("toolchain", "<system-out>" + xml_escape(join(report.summary, "\n")) + "</system-out>");
  add("kernel",
      report.device_validated ? "" : R"(<skipped message="the kernel did not pass on a GPU"/>)");
  for (const auto& finding : report.findings) {
    const std::string text = xml_escape(render_findings({finding}));
    if (finding.severity == Severity::error) {
      ++failures;
      add(name_of(finding.code), "<failure message=\"" + xml_escape(before(finding.message, "\n")) +
                                     "\">" + text + "</failure>");
    } else {
      add(name_of(finding.code), "<system-out>" + text + "</system-out>");
    }
  }
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite "
         "name=\"condacuda\" tests=\"" +
         std::to_string(tests) + "\" failures=\"" + std::to_string(failures) +
         R"(" errors="0" skipped=")" + (report.device_validated ? "0" : "1") + "\">\n" + cases +
         "  </testsuite>\n</testsuites>\n";
}

}  // namespace condacuda
