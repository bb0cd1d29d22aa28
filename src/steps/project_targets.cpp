#include "steps/project_targets.hpp"

#include "checks/architectures.hpp"
#include "checks/components.hpp"
#include "checks/machines.hpp"
#include "os/files.hpp"
#include "toolkit/origin.hpp"

namespace condacuda {
namespace {

Findings check_native(const DeviceCode& code, const Gpus& gpus) {
  if (code.native_asked || !gpus.all().capabilities().empty()) return {};
  return {{Code::no_device,
           Severity::warning,
           "the project asks for `native` and there is no GPU, so it is built for " +
               join(code.native, ";"),
           {"to build for another machine, use CondaCUDA_TARGET_MACHINES", {}}}};
}

Findings check_own_list(const std::string& list, const Toolkit& toolkit, Machines machines,
                        DeviceExpectation expected) {
  expected.architectures = parse_architectures(list, toolkit.architectures);
  Findings findings =
      check_architectures(expected.architectures, toolkit.architectures, toolkit.version);
  // The kernel's result was for another list, so the rules must judge this one.
  for (auto& group : machines.groups) {
    for (auto& device : group.machine.devices) device.kernel = {};
  }
  for (const auto& finding : findings.empty() ? check_machines(machines, expected) : Findings()) {
    if (finding.code == Code::arch_not_runnable || finding.code == Code::driver_too_old)
      findings.push_back(finding);
  }
  for (auto& finding : findings)
    finding.fix.text =
        "the project sets " + list +
        " itself: change that through its own options, or use a toolkit and a GPU that fit it";
  return findings;
}

}  // namespace

Findings check_target_architectures(const Strings& lists, const DeviceCode& code,
                                    const Toolkit& toolkit, const Gpus& gpus,
                                    const DeviceExpectation& expected) {
  Findings findings;
  for (const auto& list : code.names().empty() ? Strings() : lists) {
    if (list == join(code.names(), ";")) continue;
    append(findings, list == "native" ? check_native(code, gpus)
                                      : check_own_list(list, toolkit, gpus.all(), expected));
  }
  return findings;
}

// CMake would say only that the target does not exist.
Findings check_absent_targets(const Strings& named, const Toolkit& toolkit,
                              const PackageManager& manager) {
  Strings lacking;
  for (const auto& kind : component_kinds()) {
    const bool is_named =
        is_one_of("CUDA::" + kind.name, named) || is_one_of("CUDAToolkit::" + kind.name, named);
    if (is_named && !is_companion(kind.name) && !locate_component(toolkit, kind, {}).found)
      lacking.push_back(kind.name);
  }
  if (lacking.empty()) return {};
  return {component_missing(lacking, toolkit, manager)};
}

Findings check_target_paths(const Strings& named, const AuditScope& scope) {
  std::vector<Resolved> files;
  for (const auto& path : named) {
    if (is_foreign_folder(path, scope.toolkit)) files.push_back({"a target's search folder", path});
    // A project may bring its own cuDNN or NCCL.
    if (os::is_file(path) && is_cuda_library(path) && !contains(path, "libcudnn") &&
        !contains(path, "libnccl"))
      files.push_back({"a target's library", path});
  }
  return audit(files, scope);
}

}  // namespace condacuda
