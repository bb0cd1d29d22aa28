#include "flow/resolve.hpp"

#include "flow/build_folder.hpp"
#include "flow/devices.hpp"

namespace condacuda {
namespace {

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
