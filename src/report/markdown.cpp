#include <cctype>

#include "os/files.hpp"
#include "report/report.hpp"
#include "text/quoting.hpp"

namespace condacuda {
namespace {

// Whole folder names only: a home of /home/al leaves /home/alex alone.
std::string without_home(std::string text, std::string home) {
  while (ends_with(home, "/")) home.pop_back();
  if (home.empty()) return text;
  for (auto at = text.find(home); at != std::string::npos; at = text.find(home, at + 1)) {
    const auto next = static_cast<unsigned char>(text[at + home.size()]);
    if (std::isalnum(next) == 0 && next != '_' && next != '-') text.replace(at, home.size(), "~");
  }
  return text;
}

}  // namespace

std::string render_markdown(const Report& report, const std::string& home) {
  std::string body = render_text({report.summary, {}, false});
  for (const auto& finding : report.findings) body += "\n" + render_findings({finding});
  body = without_home(without_credentials(body), home);
  if (!home.empty()) body = without_home(body, os::real_path(home));
  std::string fence = "```";
  while (contains(body, fence)) fence += '`';
  const std::string verdict = report.ok() ? "no error found" : "failed";
  return "### CondaCUDA: " + verdict + ", GPU " + (report.device_validated ? "" : "not ") +
         "validated\n\n" + fence + "text\n" + body + fence + "\n";
}

}  // namespace condacuda
