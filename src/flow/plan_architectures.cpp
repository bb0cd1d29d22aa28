#include "checks/architectures.hpp"
#include "conda/environments.hpp"
#include "flow/resolve.hpp"

namespace condacuda {
namespace {

/// The user's list as typed, or nothing.
std::string users_list(const Request& request) {
  std::string from_shell = trim(request.from_environment("CUDAARCHS"));
  const std::string value = trim(request.variable("CMAKE_CUDA_ARCHITECTURES"));
  if (value.empty() || value == request.variable("_CondaCUDA_OUR_ARCHITECTURES")) return from_shell;
  // project(CUDA) caches nvcc's default under CMake's own help text, which a -D does not get.
  const bool is_default =
      request.variable("_CondaCUDA_ARCHITECTURES_HELP") == "CUDA architectures" &&
      is_one_of(value, {"30", "52", "75"}) && value != from_shell;
  return is_default ? "" : value;
}

void choose_native(const Request& request, Plan& plan) {
  const bool for_targets = !plan.targets.groups.empty();
  const auto capabilities = in_conda_build(request.where.environment) && !for_targets
                                ? std::vector<int>()
                                : (for_targets ? plan.targets : plan.survey).capabilities();
  plan.state.native = request.earlier.native;
  if (!capabilities.empty()) {
    plan.native = architecture_names(architectures_for(capabilities, plan.supported));
    plan.architecture_reason = for_targets ? "the target machines' GPUs" : "the GPUs found";
    if (!for_targets) plan.state.native = plan.native;
  } else if (!plan.state.native.empty()) {
    plan.native = plan.state.native;
    plan.architecture_reason = "the GPUs of an earlier configure";
  } else {
    plan.native = architecture_names(portable_architectures(plan.supported));
    plan.architecture_reason = "a portable list";
  }
}

Finding gpus_too_old(const Plan& plan) {
  const Architecture gpu{
      (plan.targets.groups.empty() ? plan.survey : plan.targets).capabilities().at(0), "", true,
      false};
  Finding finding = check_architectures({gpu}, plan.supported, plan.toolkit.version).at(0);
  finding.message = "the GPU is too old: " + finding.message;
  finding.fix.text = "use a release that has it; `condacuda create` picks one";
  return finding;
}

}  // namespace

void plan_architectures(const Job& job, Plan& plan) {
  if (!job.request.builds_kernel()) return;
  choose_native(job.request, plan);
  const std::string list = users_list(job.request);
  plan.native_asked = lower(list) == "native";
  if (list.empty() || plan.native_asked) {
    if (plan.native.empty()) throw Stop(gpus_too_old(plan));
    plan.architectures = plan.native;
    return;
  }
  plan.architecture_reason = "as asked";
  if (means_off(list)) {
    plan.architectures = {"OFF"};
    return;
  }
  const Architectures wanted = parse_architectures(list, plan.supported);
  if (wanted.empty())
    throw invalid_setting("the list of architectures", list, "a list such as 80;90");
  plan.architectures = architecture_names(wanted);
  job.record(plan, check_architectures(wanted, plan.supported, plan.toolkit.version));
}

}  // namespace condacuda
