#include <iostream>

#include "cli/commands.hpp"
#include "device/properties.hpp"
#include "flow/devices.hpp"
#include "flow/outcome.hpp"

namespace condacuda {
namespace {

int run_query(const Arguments& arguments) {
  Request request = arguments.request();
  if (request.device_check == DeviceCheck::off && arguments.has("device-check"))
    throw UsageError("`query` always loads the driver; `doctor` takes --device-check OFF");
  request.device_check = DeviceCheck::required;
  request.wish.needs_nvcc = true;
  const Job job(request, "");
  Plan plan = diagnose(job);
  // A machine file is worth having even from a node with no working toolkit.
  if (plan.survey.groups.empty() && plan.survey.launcher_failure.empty())
    DeviceListing(job).add_to(plan);
  if (arguments.has("json")) return print_report(arguments, request, plan);
  if (request.launcher.empty() && !plan.survey.groups.empty())
    std::cout << describe_devices(plan.survey.groups.front().machine, plan.toolkit.version);
  std::cout << render_text(summarize(request, plan), arguments.colour())
            << "Result = " << (plan.ok() ? "PASS" : "FAIL") << "\n";
  return plan.ok() ? 0 : 1;
}

}  // namespace

CommandSpec query_command() {
  std::vector<Option> options = check_options();
  options.push_back(json_option());
  return {"query",
          "Show each GPU's properties, and run a kernel on it",
          "",
          options,
          {"condacuda query --env cuda12", "condacuda query --json > gpu-node.json",
           "condacuda query --launcher 'srun -N4 --gres=gpu:1'"},
          run_query};
}

}  // namespace condacuda
