#include <iostream>

#include "cli/commands.hpp"
#include "flow/libraries.hpp"
#include "text/quoting.hpp"

namespace condacuda {
namespace {

// One cure can uncover the next fault.
constexpr std::size_t most_fixes = 5;

Plan examine_everything(const Arguments& arguments, const Request& request) {
  const Job job(request, "");
  Plan plan = diagnose(job);
  Strings files;
  for (const auto& file : split(arguments.value("libraries"), ";,"))
    files.push_back(request.where.path(file));
  if (plan.ok() && !files.empty()) job.record(plan, check_libraries(job, plan, files));
  return plan;
}

/// Only one at a time: the others were worked out for the environment as it was.
const Finding* next_fixable(const Plan& plan, const std::vector<Strings>& done) {
  for (const auto& finding : plan.findings) {
    const Strings& command = finding.fix.command;
    if (finding.severity != Severity::note && !command.empty() &&
        std::find(done.begin(), done.end(), command) == done.end())
      return &finding;
  }
  return nullptr;
}

bool user_agrees(const Arguments& arguments) {
  if (arguments.has("yes")) return true;
  std::cerr << "Run it? [y/N] " << std::flush;
  std::string answer;
  std::getline(std::cin, answer);
  return is_one_of(lower(trim(answer)), {"y", "yes"});
}

int run_doctor(const Arguments& arguments) {
  if (arguments.has("yes") && !arguments.has("fix")) throw UsageError("--yes goes with --fix");
  Request request = arguments.request();
  Plan plan = examine_everything(arguments, request);
  std::vector<Strings> done;
  while (arguments.has("fix") && done.size() < most_fixes) {
    const Finding* finding = next_fixable(plan, done);
    if (finding == nullptr) break;
    const Strings command = finding->fix.command;
    std::cerr << "To cure " << name_of(finding->code) << ": " << shell_join(command) << "\n";
    if (!user_agrees(arguments)) break;
    // The conda tools replace what they find, and the answer may have taken a while.
    std::optional<os::ClaimedFolder> made;
    const std::string prefix = finding->fix.new_environment;
    if (!prefix.empty() && !made.emplace(prefix).is_ours()) {
      std::cerr << prefix << " exists by now, and is left as it is\n";
      break;
    }
    const os::Outcome outcome = os::Child({command, arguments.environment, os::Patience::unlimited})
                                    .wait([](std::string_view bytes) { std::cerr << bytes; });
    if (!outcome.ok()) std::cerr << command.front() << " " << outcome.describe() << "\n";
    if (outcome.ok() && made) {
      made->keep();
      // A new environment is not found until it is named.
      request.wish.bindings = {{"the new environment", prefix}};
    }
    made.reset();
    done.push_back(command);
    plan = examine_everything(arguments, request);
  }
  return print_report(arguments, request, plan);
}

}  // namespace

CommandSpec doctor_command() {
  std::vector<Option> options = check_options();
  append(options,
         {{"libraries", "FILES", "Prebuilt libraries that must link and load with this toolchain"},
          {"fix", "", "Offer to run each fix that is a command, then check again"},
          {"yes", "", "With --fix, do not ask"},
          json_option()});
  return {"doctor",
          "Make every check that find_package makes, with no project",
          "",
          options,
          {"condacuda doctor", "condacuda doctor --env cuda12 --with cublas,cudnn --fix",
           "condacuda doctor --device-check required --min-gpus 2 --json"},
          run_doctor};
}

}  // namespace condacuda
