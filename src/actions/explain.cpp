#include "actions/explain.hpp"

#include <stdexcept>

#include "actions/doctor.hpp"
#include "checks/architectures.hpp"
#include "checks/components.hpp"
#include "explain/log.hpp"
#include "explain/symptoms.hpp"
#include "plan/plan.hpp"
#include "text/json.hpp"
#include "text/quoting.hpp"

namespace condacuda {

namespace {

std::vector<Symptom> symptoms_of(const std::string& path) {
  constexpr std::size_t most_symptoms = 8;
  std::vector<Symptom> symptoms;
  try {
    for_each_log_line(path, [&](const std::string& line) {
      const auto symptom = symptoms.size() < most_symptoms ? symptom_in(line) : std::nullopt;
      if (symptom && !any_in(symptoms, [&](const Symptom& seen) {
            return seen.cause == symptom->cause && seen.subject == symptom->subject;
          }))
        symptoms.push_back(*symptom);
    });
  } catch (const std::runtime_error& error) {
    throw Stop(Code::file_unreadable, error.what(),
               {"give the file that has the output, or pipe it in", {}});
  }
  return symptoms;
}

std::string run_command_for(const Plan& plan) {
  return plan.toolkit.nvcc.empty() ? "condacuda run --provision"
                                   : "condacuda run --env " + shell_quote(plan.toolkit.root);
}

Finding about_component(const Symptom& symptom, const Plan& plan) {
  const Toolkit& toolkit = plan.toolkit;
  const ComponentKind& kind = component_kind(symptom.subject);
  const std::string run = "`" + run_command_for(plan) + " -- ...`";
  if (symptom.kind == Symptom::Kind::not_linked) {
    return {Code::symbol_missing,
            Severity::error,
            "the program calls " + kind.name + ", and does not link it, or links another release",
            {"add -l" + after(before(kind.library, "."), "lib") +
                 " after its objects (in CMake, CUDA::" + kind.name + "), and build under " + run,
             {}}};
  }
  if (symptom.kind == Symptom::Kind::not_loaded) {
    return {
        Code::library_not_found,
        Severity::error,
        "the loader does not find the " + kind.name + " that the program was built with",
        {"build it again under " + run +
             ", which gives it a run path; for one that you did not build, install that release",
         {}}};
  }
  if (!locate_component(toolkit, kind, {}).found)
    return component_missing({kind.name}, toolkit, plan.packages.manager);
  return {Code::component_missing,
          Severity::error,
          toolkit.title() + " has " + kind.name + ", and the build did not look there",
          {"build afresh under " + run + "; in CMake, link the target to CUDA::" + kind.name, {}}};
}

Finding answer_to(const Symptom& symptom, const Plan& plan) {
  // With a toolkit that is absent or broken, nothing else would cure it.
  Codes related = symptom.related;
  if (symptom.kind != Symptom::Kind::known || symptom.code == Code::toolkit_not_found)
    append(related, {Code::toolkit_not_found, Code::toolkit_version, Code::toolkit_ambiguous,
                     Code::nvcc_missing, Code::package_damaged});
  for (const auto& finding : plan.findings) {
    if (is_in(finding.code, related) &&
        (finding.severity == Severity::error || is_in(finding.code, symptom.related)))
      return finding;
  }
  if (symptom.kind == Symptom::Kind::known)
    return {symptom.code,
            Severity::error,
            symptom.cause,
            {replace_all(symptom.cure, "RUN", run_command_for(plan)), {}}};
  if (symptom.kind != Symptom::Kind::architecture) return about_component(symptom, plan);
  const Findings lacking = check_architectures({{parse_int(symptom.subject).value_or(0)}},
                                               plan.toolkit.architectures, plan.toolkit.version);
  if (!lacking.empty()) return lacking.front();
  return {Code::arch_unsupported,
          Severity::error,
          "the build's nvcc lacks architecture " + symptom.subject + ", and " +
              plan.toolkit.title() + " has it",
          {"build afresh under `" + run_command_for(plan) + " -- ...`", {}}};
}

}  // namespace

Findings explain_log(const Request& request, const std::string& path) {
  const std::vector<Symptom> symptoms = symptoms_of(path);
  if (symptoms.empty()) return {};
  Request asked = request;
  asked.provision = {};
  if (any_in(symptoms, [](const Symptom& symptom) { return symptom.is_torchs; }) &&
      read_torch(request.frameworks.python).found())
    asked.frameworks.wants_torch = true;
  const Plan plan = examine(asked);
  Findings findings;
  for (const auto& symptom : symptoms) {
    Finding finding = answer_to(symptom, plan);
    if (finding.fix.text.empty()) finding.fix.text = "run it where there is a GPU and its driver";
    const std::string headline = before(finding.message, "\n");
    if (any_in(findings,
               [&](const Finding& told) { return before(told.message, "\n") == headline; }))
      continue;
    finding.severity = Severity::error;
    finding.message = headline + "\nin the log: " + as_utf8(without_credentials(symptom.line)) +
                      "\n" + after(finding.message, "\n");
    findings.push_back(finding);
  }
  return findings;
}

}  // namespace condacuda
