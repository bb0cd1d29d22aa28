#include "flow/devices.hpp"

#include "checks/survey.hpp"
#include "device/json.hpp"
#include "device/launcher.hpp"
#include "device/local.hpp"
#include "flow/storage.hpp"
#include "os/system.hpp"

namespace condacuda {
namespace {

bool touches_driver(const Request& request) {
  if (request.device_check == DeviceCheck::off || request.cross_compiling()) return false;
  // A build for other machines is not at fault for what this one has.
  return request.target_machines.empty() || request.device_check == DeviceCheck::required ||
         !request.launcher.empty();
}

// Every answer may cost a wait in a queue, so a build folder keeps a good one. REQUIRED takes it
// only from the same configure.
Survey launch(const Job& job, Plan& plan, const std::string& kernel, const Variables& environment) {
  const Request& request = job.request;
  const std::string configure = request.variable("_CondaCUDA_CONFIGURE_ID");
  const std::string question =
      digest(join(request.launcher, "\n") + digest(os::read_if_present(kernel)));
  const std::string file = job.folder + (kernel.empty() ? "/nodes.txt" : "/nodes-kernel.txt");
  const Strings kept = lines_of(os::read_if_present(file));
  if (kept.size() == 3 && kept[0] == question &&
      (kept[1] == configure || request.device_check != DeviceCheck::required)) {
    plan.survey_reused = kept[1] != configure;
    return survey_from_text(kept[2]);
  }
  plan.survey_reused = false;
  Survey survey = survey_nodes(request.launcher, os::own_executable(), kernel, environment);
  const bool all_have_gpus = survey.launcher_failure.empty() && survey.silent.empty() &&
                             !any_in(survey.groups, [](const MachineGroup& group) {
                               return group.machine.devices.empty();
                             });
  os::remove_file(file);
  if (kernel.empty() ? all_have_gpus : survey.validated())
    os::write_file(file, question + "\n" + configure + "\n" + survey_to_text(survey));
  return survey;
}

}  // namespace

DeviceListing::DeviceListing(const Job& job) : job_(job) {
  if (touches_driver(job.request) && job.request.launcher.empty())
    question_.emplace(job.request.where.environment);
}

void DeviceListing::add_to(Plan& plan) {
  const Request& request = job_.request;
  for (const auto& file : request.target_machines)
    append(plan.targets.groups, read_machine_file(file));
  if (question_) {
    plan.survey.groups = {{question_->answer(), {}}};
  } else if (touches_driver(request)) {
    plan.survey = launch(job_, plan, "", request.where.environment);
  }
}

void run_on_devices(const Job& job, Plan& plan, const std::string& program,
                    const Variables& environment) {
  if (job.request.launcher.empty()) {
    run_kernel(program, environment, plan.survey.groups.at(0).machine);
  } else {
    plan.survey = launch(job, plan, program, environment);
  }
}

DeviceExpectation device_expectation(const Request& request, const Plan& plan) {
  return {request.device_check == DeviceCheck::required, plan.toolkit.version,
          plan.parsed_architectures(), plan.native_asked, request.needs};
}

bool judge_devices(const Job& job, Plan& plan) {
  const DeviceExpectation expected = device_expectation(job.request, plan);
  job.record(plan, check_survey(plan.survey, expected));
  job.record(plan, check_survey(plan.targets, expected));
  if (plan.native_asked && plan.survey.groups.empty() && plan.targets.groups.empty()) {
    job.record(plan, {{Code::no_device,
                       Severity::warning,
                       "`native` needs a GPU, and none was looked for, so a portable list of "
                       "architectures is used",
                       {"name the architectures, or use CondaCUDA_TARGET_MACHINES", {}}}});
  }
  plan.device_validated = plan.survey.validated();
  if (expected.required && !plan.device_validated && plan.ok())
    plan.findings.push_back(device_not_validated());
  return plan.ok();
}

}  // namespace condacuda
