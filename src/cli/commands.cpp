#include "cli/commands.hpp"

#include <iostream>

#include "flow/outcome.hpp"
#include "flow/resolve.hpp"
#include "flow/verify.hpp"
#include "handoff/variables.hpp"
#include "os/system.hpp"

namespace condacuda {

Plan diagnose(const Job& job) {
  Plan plan = resolve(job);
  if (plan.ok()) build_and_verify(job, plan);
  return plan;
}

int print_report(const Arguments& arguments, const Request& request, const Plan& plan) {
  if (arguments.has("json")) {
    std::cout << report_document(request, plan);
  } else {
    std::cout << render_text(summarize(request, plan), arguments.colour())
              << (plan.ok() ? "No error found.\n" : "");
  }
  return plan.ok() ? 0 : 1;
}

std::optional<Variables> checked_build_variables(const Arguments& arguments) {
  Request request = arguments.request();
  request.for_foreign_build = true;
  const Job job(request, "");
  const Plan plan = diagnose(job);
  Findings serious;
  std::copy_if(plan.findings.begin(), plan.findings.end(), std::back_inserter(serious),
               [](const Finding& finding) { return finding.severity != Severity::note; });
  std::cerr << render_findings(serious, false, "`condacuda doctor --json`");
  if (!plan.ok()) return std::nullopt;
  return build_variables(request, plan, toolchain_file());
}

std::string toolchain_file() {
  return os::find_in({os::parent(os::parent(os::own_executable()))},
                     "share/cmake/CondaCUDA/CondaCUDAToolchain.cmake");
}

}  // namespace condacuda
