#include "bridge/steps.hpp"

#include "bridge/answers.hpp"
#include "bridge/detection.hpp"
#include "checks/architectures.hpp"
#include "flow/devices.hpp"
#include "flow/libraries.hpp"
#include "flow/outcome.hpp"
#include "flow/resolve.hpp"
#include "flow/storage.hpp"
#include "flow/verify.hpp"
#include "text/quoting.hpp"
#include "toolkit/leaks.hpp"
#include "toolkit/nvcc.hpp"

namespace condacuda {
namespace {

void write_reports(const Request& request, const Plan& plan, const std::string& folder) {
  const Report report = summarize(request, plan);
  os::write_file(folder + "/report.json", report_document(request, plan));
  os::write_file(folder + "/report.xml", render_junit(report));
  os::write_file(folder + "/report.md", render_markdown(report, request.from_environment("HOME")));
}

void conclude(const Request& request, const Plan& plan, const std::string& folder, Script& script) {
  write_reports(request, plan, folder);
  write_results(plan, script);
  write_findings(plan.findings, folder + "/report.json", script);
  script.set("CondaCUDA_REPORT", folder + "/report.json");
  script.set("_CondaCUDA_SUMMARY", printable(join(summarize(request, plan).summary, "\n")));
  // A gate must hold even where the project treats CUDA as optional.
  const bool misconfigured = any_in(
      plan.findings, [](const Finding& finding) { return finding.code == Code::invalid_setting; });
  script.set_flag("_CondaCUDA_FATAL",
                  misconfigured || request.device_check == DeviceCheck::required);
}

void resolve_step(const Job& job, Script& script) {
  const Plan plan = resolve(job);
  if (!plan.ok()) {
    conclude(job.request, plan, job.folder, script);
    return;
  }
  // If CMake dies before verify, no report of an earlier configure may be left to pass for this
  // one.
  for (const auto& report : os::paths_in(job.folder, "report.")) os::remove_tree(report);
  save_plan(plan, job.folder);
  write_plan(job, plan, script);
  script.set_flag("_CondaCUDA_OK", true);
  script.set("_CondaCUDA_DETECTION_KEY", restore_detection(job, plan));
}

std::vector<Resolved> resolved_by_cmake(const Request& request) {
  std::vector<Resolved> files;
  for (const auto& [name, value] : request.variables) {
    for (const auto& path : starts_with(name, "resolved:") ? split(value, ";") : Strings()) {
      if (starts_with(path, "/") && (is_cuda_library(path) || os::is_folder(path)))
        files.push_back({after(name, ":"), path});
    }
  }
  if (const std::string nvcc = detected_nvcc(request); !nvcc.empty())
    files.push_back({"CMAKE_CUDA_COMPILER", real_nvcc(nvcc, request.where.environment)});
  return files;
}

void verify_step(const Job& job, Script& script) {
  const Request& request = job.request;
  Plan plan = load_plan(job.folder);
  // By now the project may have added flags of its own.
  for (auto& [name, value] : plan.flags) {
    if (request.variables.count(name) != 0) value = request.variable(name);
  }
  if (request.variable("_CondaCUDA_MPI_FAILED") == "TRUE") {
    for (auto& component : plan.components) {
      if (component.name != "mpi") continue;
      component.found = false;
      if (component.required)
        throw Stop(Code::component_missing, "FindMPI cannot build with " + plan.mpi_wrapper,
                   {"enable the CXX language, and see CMake's own log for its test program", {}});
    }
  }
  // try_compile would detect the compilers' link folders afresh, which fails for two compilers.
  const bool by_cmake = request.caller == Caller::package && request.enable_language &&
                        !plan.chose_cxx && plan.cxx.same_as(plan.host);
  const std::string built = request.variable("_CondaCUDA_TRIAL_BUILT");
  const Trial trial(job, plan);
  if (!by_cmake) {
    build_and_verify(job, plan, resolved_by_cmake(request));
  } else if (!built.empty()) {
    verify(job, plan, trial, built == "TRUE" ? TrialOrigin::built : TrialOrigin::failed,
           resolved_by_cmake(request));
  } else if (trial.restore()) {
    verify(job, plan, trial, TrialOrigin::cache, resolved_by_cmake(request));
  } else {
    trial.write_sources();
    script.set_flag("_CondaCUDA_TRIAL_WANTED", true);
    script.set_list("_CondaCUDA_TRIAL_ARCHITECTURES", trial.architectures());
    return;
  }
  if (plan.ok()) remember_detection(job, request.variable("_CondaCUDA_DETECTION_KEY"));
  save_plan(plan, job.folder);
  conclude(request, plan, job.folder, script);
}

Findings check_target_architectures(const Job& job, const Plan& plan, const std::string& list) {
  if (lower(list) == "native") {
    if (!plan.survey.capabilities().empty() || !plan.targets.groups.empty()) return {};
    return {{Code::no_device,
             Severity::warning,
             "the project asks for `native` and there is no GPU, so it is built for " +
                 join(plan.native, ";"),
             {"to build for another machine, use CondaCUDA_TARGET_MACHINES", {}}}};
  }
  DeviceExpectation expected = device_expectation(job.request, plan);
  expected.architectures = parse_architectures(list, plan.supported);
  Findings findings =
      check_architectures(expected.architectures, plan.supported, plan.toolkit.version);
  // The kernel's result was for another list, so the rules must judge this one.
  Survey machines = plan.survey;
  append(machines.groups, plan.targets.groups);
  for (auto& group : machines.groups) {
    for (auto& device : group.machine.devices) device.kernel = {};
  }
  for (const auto& finding : findings.empty() ? check_survey(machines, expected) : Findings()) {
    if (finding.code == Code::arch_not_runnable || finding.code == Code::driver_too_old)
      findings.push_back(finding);
  }
  for (auto& finding : findings)
    finding.fix.text =
        "the project sets " + list +
        " itself: change that through its own options, or use a toolkit and a GPU that fit it";
  return findings;
}

/// Audits what the project's targets ended up with.
void targets_step(const Job& job, Script& script) {
  const Request& request = job.request;
  Plan plan = load_plan(job.folder);
  Findings findings;
  for (const auto& list : lines_of(request.variable("_CondaCUDA_TARGET_ARCHITECTURES"))) {
    if (list != join(plan.architectures, ";") && !(plan.native_asked && list == "native"))
      append(findings, check_target_architectures(job, plan, list));
  }
  std::vector<Resolved> files;
  for (const auto& path : split(request.variable("_CondaCUDA_TARGET_PATHS"), ";")) {
    if (is_foreign_folder(path, plan.toolkit)) files.push_back({"a target's search folder", path});
    if (os::is_file(path) && is_cuda_library(path) && !contains(path, "libcudnn") &&
        !contains(path, "libnccl"))
      files.push_back({"a target's library", path});
  }
  append(findings, audit(files, {plan.toolkit, plan.components, {}}));
  demote(findings, request.ignore);
  write_findings(findings, job.folder + "/report.json", script);
  if (findings.empty()) return;
  append(plan.findings, findings);
  save_plan(plan, job.folder);
  write_reports(request, plan, job.folder);
}

void abi_step(const Job& job, Script& script) {
  const Request& request = job.request;
  const bool planned = request.variable("CondaCUDA_FOUND") == "TRUE";
  Plan plan = planned ? load_plan(job.folder) : Plan();
  const std::string cxx = request.variable("CMAKE_CXX_COMPILER");
  const std::string options =
      request.variable("CMAKE_CXX_FLAGS") + " " +
      replace_all(request.variable("_CondaCUDA_DIRECTORY_OPTIONS"), ";", " ");
  if (!cxx.empty())
    plan.cxx = describe_compiler(
        locate_compiler(trim(cxx + " " + request.variable("CMAKE_CXX_COMPILER_ARG1")),
                        request.where.environment),
        options, request.where.environment, job.cache);
  if (!plan.cxx.works())
    throw Stop(Code::host_missing, "condacuda_check_abi needs a C++ compiler",
               {"enable the CXX language first", {}});
  plan.flags["CMAKE_EXE_LINKER_FLAGS"] = request.variable("CMAKE_EXE_LINKER_FLAGS");
  Findings findings =
      check_libraries(job, plan, split(request.variable("_CondaCUDA_LIBRARIES"), ";"));
  demote(findings, request.ignore);
  write_findings(findings, job.folder + "/report.json", script);
  if (!planned || findings.empty()) return;
  // Without REQUIRED the project decides what a misfit means, so the report must not fail for it.
  for (auto& finding : findings) {
    if (request.variable("_CondaCUDA_ABI_REQUIRED") != "TRUE")
      finding.severity = std::max(finding.severity, Severity::warning);
  }
  append(plan.findings, findings);
  save_plan(plan, job.folder);
  write_reports(request, plan, job.folder);
}

}  // namespace

void answer_cmake(const std::string& step, const std::string& work_folder,
                  const Variables& environment) {
  const Variables variables = parse_question(os::read_file(work_folder + "/question.txt"));
  const Caller caller =
      value_of(variables, "_CondaCUDA_CALLER") == "toolchain" ? Caller::toolchain : Caller::package;
  const std::map<std::string, void (*)(const Job&, Script&)> steps{{"resolve", resolve_step},
                                                                   {"verify", verify_step},
                                                                   {"targets", targets_step},
                                                                   {"abi", abi_step}};
  Script script;
  script.set_flag("_CondaCUDA_TRIAL_WANTED", false);
  try {
    steps.at(step)(Job(make_request(caller, variables, environment), work_folder), script);
  } catch (const Stop& stop) {
    Plan plan;
    plan.findings = {stop.finding};
    conclude(Request(), plan, work_folder, script);
  }
  os::write_file(work_folder + "/answer.cmake", script.text());
}

}  // namespace condacuda
