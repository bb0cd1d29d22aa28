#include "checks/components.hpp"
#include "flow/resolve.hpp"

namespace condacuda {
namespace {

/// Outside conda, cuDNN and NCCL come from a module or a system package.
Strings other_prefixes(const Request& request, const Toolkit& toolkit, const std::string& name) {
  Strings prefixes;
  for (const char* suffix : {"_ROOT", "_HOME"}) {
    for (const auto& value :
         {request.variable(upper(name) + suffix), request.from_environment(upper(name) + suffix)}) {
      if (!value.empty()) prefixes.push_back(request.where.path(value));
    }
  }
  if (toolkit.is_conda()) return prefixes;
  append(prefixes, split(request.variable("CMAKE_PREFIX_PATH") + ";" +
                             request.from_environment("CMAKE_PREFIX_PATH"),
                         ";:"));
  for (const char* variable : {"CPATH", "LD_LIBRARY_PATH"}) {
    for (const auto& folder : split(request.from_environment(variable), ":"))
      prefixes.push_back(os::parent(os::absolute(folder, "/", "")));
  }
  append(prefixes, {"/usr/local", "/usr"});
  return prefixes;
}

Findings examine_mpi(const Job& job, Plan& plan, Component& component,
                     const PackageManager& manager) {
  const MpiFacts facts =
      describe_mpi(job.request.variable("MPI_CXX_COMPILER"), plan.toolkit.prefixes,
                   job.request.where.environment, job.cache);
  component.found = !facts.wrapper.empty();
  if (!component.found) return {};
  component.version = facts.title;
  if (!is_system_folder(facts.prefix + "/lib")) component.run_path = {facts.prefix + "/lib"};
  plan.mpi_wrapper = facts.wrapper;
  plan.run_environment = facts.switch_on;
  return check_mpi(component, facts, plan.toolkit, manager);
}

Findings examine(const Job& job, Plan& plan, Component& component, const PackageManager& manager) {
  if (component.name == "mpi") return examine_mpi(job, plan, component, manager);
  if (!component.found || !is_companion(component.name)) return {};
  const CompanionFacts facts = describe_companion(component, !job.request.cross_compiling(),
                                                  job.request.where.environment, job.cache);
  component.version = facts.header.str();
  return check_companion(component, facts, plan.toolkit, manager);
}

void add_component(const Job& job, Plan& plan, const std::string& name, bool required,
                   const PackageManager& manager) {
  if (any_in(plan.components, [&](const Component& added) { return added.name == name; })) return;
  Component component = locate_component(plan.toolkit, component_kind(name),
                                         other_prefixes(job.request, plan.toolkit, name));
  component.required = required;
  Findings findings = examine(job, plan, component, manager);
  if (!component.found && required) throw Stop(component_missing(component, plan.toolkit, manager));
  demote(findings, job.request.ignore);
  if (any_in(findings, [](const Finding& finding) { return finding.severity != Severity::note; }))
    component.found = false;
  append(plan.findings, findings);
  plan.components.push_back(component);
}

}  // namespace

void plan_components(const Job& job, Plan& plan, const PackageManager& manager) {
  const Request& request = job.request;
  const Toolkit& toolkit = plan.toolkit;
  if (!toolkit.has_headers()) {
    Component runtime;
    runtime.name = "cudart";
    throw Stop(component_missing(runtime, toolkit, manager));
  }
  if (os::find_in(toolkit.include_dirs, "crt/host_config.h").empty())
    throw Stop(crt_headers_missing(toolkit, manager));
  for (const auto& name : request.components) add_component(job, plan, name, true, manager);
  for (const auto& name : request.optional_components)
    add_component(job, plan, name, false, manager);
  if (!request.for_foreign_build) return;
  // Such a build may use whatever came with the toolkit, so that must be on offer and load right.
  for (const char* name : {"cudnn", "nccl"}) {
    if (locate_component(toolkit, component_kind(name), {}).found)
      add_component(job, plan, name, false, manager);
  }
  if (!os::find_in(toolkit.prefixes, "bin/ompi_info").empty())
    add_component(job, plan, "mpi", false, manager);
}

}  // namespace condacuda
