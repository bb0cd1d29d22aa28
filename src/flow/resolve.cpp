#include "flow/resolve.hpp"

#include "flow/devices.hpp"

namespace condacuda {
namespace {

Strings fresh_configure_command(const Request& request) {
  if (request.caller == Caller::command_line) return {};
  Strings command{request.variable("CMAKE_COMMAND")};
  // Before --fresh existed, removing the last of these entries made CMake detect the compilers
  // again.
  const Strings by_hand{"-U*CUDA*",
                        "-U*_FLAGS*",
                        "-U*_COMPILER*",
                        "-UCMAKE_AR",
                        "-UCMAKE_RANLIB",
                        "-UCMAKE_LINKER",
                        "-UCMAKE_PLATFORM_INFO_INITIALIZED"};
  append(command, Version::parse_prefix(request.variable("CMAKE_VERSION")) < Version{{3, 24}}
                      ? by_hand
                      : Strings{"--fresh"});
  append(command,
         {"-G", request.variable("CMAKE_GENERATOR"), "-S", request.variable("CMAKE_SOURCE_DIR"),
          "-B", request.variable("CMAKE_BINARY_DIR")});
  for (const auto& [name, value] : request.variables) {
    if (name == "cached:CMAKE_CUDA_COMPILER" &&
        request.variable("_CondaCUDA_COMPILER_SEARCHED") == "TRUE")
      continue;
    if (starts_with(name, "cached:") && !value.empty())
      command.push_back("-D" + after(name, ":") + "=" + value);
  }
  return command;
}

void take_steps(const Job& job, Plan& plan) {
  DeviceListing devices(job);
  const PackageManager manager = plan_toolkit(job, plan);
  if (!plan.ok() || !check_build_folder(job, plan)) return;
  const NamedHost named = plan_environment(job, plan);
  plan_components(job, plan, manager);
  if (!plan.ok()) return;
  plan_compilers(job, plan, named, manager);
  if (!plan.ok()) return;
  devices.add_to(plan);
  plan_architectures(job, plan);
  if (!plan.ok()) return;
  // With no GPU to run the kernel on, the verdict on the devices is already known.
  if (plan.survey.capabilities().empty() && !judge_devices(job, plan)) return;
  plan_linking(job, plan);
}

}  // namespace

bool check_build_folder(const Job& job, Plan& plan) {
  const Findings findings =
      check_stale(job.request.earlier, plan.state, fresh_configure_command(job.request));
  // CMake would go on with the old compiler, whatever the plan said.
  if (!findings.empty() && job.request.earlier.choice.root != plan.state.choice.root)
    throw Stop(findings.front());
  const bool told = any_in(plan.findings, [&](const Finding& finding) {
    return !findings.empty() && finding.message == findings.front().message;
  });
  return job.record(plan, told ? Findings() : findings);
}

Plan resolve(const Job& job) {
  Plan plan;
  if (!job.cache.problem().empty()) {
    job.record(plan, {{Code::cache_unusable,
                       Severity::note,
                       job.cache.problem() + ", so " + job.cache.folder() + " serves as the cache",
                       {"set CONDACUDA_CACHE_DIR to a folder that only you can write to", {}}}});
  }
  try {
    take_steps(job, plan);
  } catch (const Stop& stop) {
    plan.findings.push_back(stop.finding);
  }
  return plan;
}

}  // namespace condacuda
