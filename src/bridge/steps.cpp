#include "bridge/steps.hpp"

#include "bridge/detection.hpp"
#include "bridge/results.hpp"
#include "bridge/steering.hpp"
#include "flow/libraries.hpp"
#include "flow/outcome.hpp"
#include "flow/project_targets.hpp"
#include "flow/resolve.hpp"
#include "flow/storage.hpp"
#include "flow/verify.hpp"
#include "text/quoting.hpp"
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
  write_results(request, plan, script);
  write_findings(plan.findings, folder + "/report.json", script);
  script.set("CondaCUDA_REPORT", folder + "/report.json");
  script.set("_CondaCUDA_SUMMARY", printable(join(summarize(request, plan).summary, "\n")));
  // A gate must hold even where the project treats CUDA as optional.
  const bool misconfigured = any_in(
      plan.findings, [](const Finding& finding) { return finding.code == Code::invalid_setting; });
  const bool gate_is_shut = request.device_check == DeviceCheck::required &&
                            request.variable("_CondaCUDA_VALIDATED") != "TRUE";
  script.set_flag("_CondaCUDA_FATAL", misconfigured || gate_is_shut);
}

void resolve_step(const Job& job, Script& script) {
  const Plan plan = resolve(job);
  if (!plan.ok()) {
    conclude(job.request, plan, job.folder, script);
    return;
  }
  // If CMake dies before verify, no report of an earlier configure may be left to pass for this
  // one.
  for (const char* name : {"/report.json", "/report.xml", "/report.md"})
    os::remove_file(job.folder + name);
  save_plan(plan, job.folder);
  write_plan(job, plan, script);
  if (job.request.enable_language) shelter_detection(job, plan, script);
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
                        !request.variable("CMAKE_CXX_COMPILER_LOADED").empty() &&
                        plan.cxx.same_as(plan.host);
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

/// For findings that come after find_package has written its report.
void add_to_report(const Job& job, Plan& plan, const Findings& findings) {
  if (findings.empty()) return;
  append(plan.findings, findings);
  save_plan(plan, job.folder);
  write_reports(job.request, plan, job.folder);
}

void targets_step(const Job& job, Script& script) {
  const Request& request = job.request;
  Plan plan = load_plan(job.folder);
  Findings findings = check_project_targets(
      request, plan, lines_of(request.variable("_CondaCUDA_TARGET_ARCHITECTURES")),
      split(request.variable("_CondaCUDA_TARGET_PATHS"), ";"));
  demote(findings, request.ignore);
  write_findings(findings, job.folder + "/report.json", script);
  add_to_report(job, plan, findings);
}

void abi_step(const Job& job, Script& script) {
  const Request& request = job.request;
  const bool planned = is_one_of(request.variable("CondaCUDA_FOUND"), {"TRUE", "1"});
  Plan plan = planned ? load_plan(job.folder) : Plan();
  if (const std::string cxx = request.cxx_command(); !cxx.empty()) {
    plan.cxx =
        describe_compiler(locate_compiler(cxx, request.where.environment),
                          request.variable("CMAKE_CXX_FLAGS") + " " + request.directory_options(),
                          request.where.environment, job.cache);
  }
  if (!plan.cxx.works())
    throw Stop(Code::host_missing, "condacuda_check_abi needs a C++ compiler",
               {"enable the CXX language first", {}});
  plan.flags["CMAKE_EXE_LINKER_FLAGS"] = request.variable("CMAKE_EXE_LINKER_FLAGS");
  Findings findings =
      check_libraries(job, plan, split(request.variable("_CondaCUDA_LIBRARIES"), ";"));
  demote(findings, request.ignore);
  write_findings(findings, job.folder + "/report.json", script);
  if (!planned) return;
  // Without REQUIRED the project decides what a misfit means, so the report must not fail for it.
  for (auto& finding : findings) {
    if (request.variable("_CondaCUDA_ABI_REQUIRED") != "TRUE")
      finding.severity = std::max(finding.severity, Severity::warning);
  }
  add_to_report(job, plan, findings);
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
  // A stop is reported with as much of the request as could be read: the gate, and the home folder.
  Request request;
  request.where.environment = environment;
  try {
    request = make_request(caller, variables, environment);
    steps.at(step)(Job(request, work_folder), script);
  } catch (const Stop& stop) {
    Plan plan;
    plan.findings = {stop.finding};
    conclude(request, plan, work_folder, script);
  }
  os::write_file(work_folder + "/answer.cmake", script.text());
}

}  // namespace condacuda
