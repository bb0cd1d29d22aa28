#include "flow/project_targets.hpp"

#include "checks/architectures.hpp"
#include "checks/audit.hpp"
#include "checks/components.hpp"
#include "checks/survey.hpp"
#include "conda/contents.hpp"
#include "flow/devices.hpp"
#include "toolkit/leaks.hpp"

namespace condacuda {
namespace {

Findings check_own_architectures(const Request& request, const Plan& plan,
                                 const std::string& list) {
  if (list == "native") {
    if (plan.native_asked || !plan.survey.capabilities().empty() || !plan.targets.groups.empty())
      return {};
    return {{Code::no_device,
             Severity::warning,
             "the project asks for `native` and there is no GPU, so it is built for " +
                 join(plan.native, ";"),
             {"to build for another machine, use CondaCUDA_TARGET_MACHINES", {}}}};
  }
  DeviceExpectation expected = device_expectation(request, plan);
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

/// CMake would say only that the target does not exist.
Findings check_toolkit_targets(const Request& request, const Toolkit& toolkit,
                               const Strings& named) {
  Findings findings;
  for (const auto& kind : component_kinds()) {
    const bool lacking = is_one_of("CUDA::" + kind.name, named) && !kind.header.empty() &&
                         !kind.library.empty() && !is_companion(kind.name) &&
                         locate_library(toolkit, kind).empty();
    if (!lacking) continue;
    PackageManager manager = PackageManager::detect(toolkit.root, request.where.environment);
    manager.channel = inspect_environment(toolkit.root).channel();
    findings.push_back(component_missing(locate_component(toolkit, kind, {}), toolkit, manager));
  }
  return findings;
}

}  // namespace

Findings check_project_targets(const Request& request, const Plan& plan,
                               const Strings& architecture_lists, const Strings& named) {
  Findings findings = check_toolkit_targets(request, plan.toolkit, named);
  for (const auto& list : plan.architectures.empty() ? Strings() : architecture_lists) {
    if (list != join(plan.architectures, ";"))
      append(findings, check_own_architectures(request, plan, list));
  }
  std::vector<Resolved> files;
  for (const auto& path : named) {
    if (is_foreign_folder(path, plan.toolkit)) files.push_back({"a target's search folder", path});
    // A project may bring its own cuDNN or NCCL.
    if (os::is_file(path) && is_cuda_library(path) && !contains(path, "libcudnn") &&
        !contains(path, "libnccl"))
      files.push_back({"a target's library", path});
  }
  append(findings, audit(files, {plan.toolkit, plan.components, {}}));
  return findings;
}

}  // namespace condacuda
