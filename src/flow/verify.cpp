#include "flow/verify.hpp"

#include "checks/abi.hpp"
#include "checks/trial.hpp"
#include "flow/devices.hpp"
#include "toolkit/leaks.hpp"

namespace condacuda {
namespace {

/// Without our run path in it, the program is run as its user will have to run it.
Variables program_environment(const Request& request, const Plan& plan) {
  Variables environment = request.where.environment;
  if (request.run_path != RunPath::install) {
    Strings folders = plan.full_run_path();
    append(folders, split(request.from_environment("LD_LIBRARY_PATH"), ":"));
    environment["LD_LIBRARY_PATH"] = join(folders, ":");
  }
  return environment;
}

}  // namespace

AuditScope audit_scope(const Job& job, const Plan& plan) {
  AuditScope scope{plan.toolkit, plan.components, {}};
  const Variables environment = plan.changed_environment(job.request.where.environment);
  Strings names{"LD_PRELOAD", "LD_LIBRARY_PATH", "LIBRARY_PATH", "SYSTEM_INCLUDES"};
  append(names, include_path_variables());
  append(names, nvcc_flag_variables());
  if (job.request.caller == Caller::command_line) {
    append(names, {"CXXFLAGS", "CUDAFLAGS", "LDFLAGS"});
  } else {
    scope.carriers = plan.flags;
  }
  for (const auto& name : names) scope.carriers[name] = value_of(environment, name);
  return scope;
}

void verify(const Job& job, Plan& plan, const Trial& trial, TrialOrigin origin,
            std::vector<Resolved> resolved) {
  const std::string log = os::read_file(trial.files().log());
  const BuildTrace trace = BuildTrace::parse(log);
  append(resolved, cuda_files_in(trace));
  const std::string program = trial.files().program();
  const Variables environment = program_environment(job.request, plan);
  Findings loading;
  if (origin != TrialOrigin::failed && !job.request.cross_compiling()) {
    Binary binary = Binutils(environment, plan.cxx.path, job.cache).describe(program);
    if (!binary.unreadable.empty() && !job.record(plan, {unreadable_binary(binary)})) return;
    const LoadResult load = trace_loading(binary, environment);
    append(resolved, cuda_files_in(load));
    binary.path = "a program built here";
    loading = check_loading(binary, load);
    append(loading, check_run_path(binary));
  }
  if (!job.record(plan, audit(resolved, audit_scope(job, plan)))) return;
  if (origin == TrialOrigin::failed) {
    job.record(plan, {explain_failure(trace, job.keep_log("trial", log))});
  } else {
    plan.trial_built = job.record(plan, loading);
  }
  if (!plan.ok()) return;
  if (origin == TrialOrigin::built) trial.remember(trace);
  if (plan.survey.capabilities().empty()) return;
  if (plan.trial_built && job.request.builds_kernel())
    run_on_devices(job, plan, program, environment);
  judge_devices(job, plan);
}

void build_and_verify(const Job& job, Plan& plan, const std::vector<Resolved>& resolved) {
  const Trial trial(job, plan);
  TrialOrigin origin = TrialOrigin::cache;
  if (!trial.restore()) origin = trial.build() ? TrialOrigin::built : TrialOrigin::failed;
  verify(job, plan, trial, origin, resolved);
}

}  // namespace condacuda
