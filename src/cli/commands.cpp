#include "cli/commands.hpp"

#include <iostream>

#include "actions/doctor.hpp"
#include "actions/torch_advice.hpp"
#include "export/variables.hpp"
#include "plan/summary.hpp"

namespace condacuda {

int print_report(const Arguments& arguments, const Request& request, const Plan& plan) {
  if (arguments.has("json")) {
    std::cout << report_document(request, plan);
  } else {
    std::cout << render_text(summarize(request, plan), arguments.colour())
              << (plan.ok() ? "No error found.\n" : "");
  }
  return plan.ok() ? 0 : 1;
}

std::optional<Variables> checked_build_variables(const Arguments& arguments, bool ours_alone) {
  const Request request = arguments.request(Caller::wrapper);
  const Plan plan = examine(request);
  Findings serious;
  std::copy_if(plan.findings.begin(), plan.findings.end(), std::back_inserter(serious),
               [](const Finding& finding) { return finding.severity != Severity::note; });
  std::cerr << render_findings(serious, false, "`condacuda doctor --json`");
  if (!plan.ok()) return std::nullopt;
  if (const Strings cleaned = variables_cleaned(plan); !cleaned.empty() && !ours_alone)
    std::cerr << "condacuda: left out stubs and other toolkits' folders in " << join(cleaned, ", ")
              << "\n";
  for (const auto& advice : torch_advice(arguments.operands, plan))
    std::cerr << "condacuda: " << advice << "\n";
  return build_variables(request, plan, toolchain_file(), ours_alone);
}

}  // namespace condacuda
