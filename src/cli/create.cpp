#include <iostream>

#include "cli/commands.hpp"
#include "conda/manager.hpp"
#include "conda/solver.hpp"
#include "flow/devices.hpp"
#include "text/quoting.hpp"
#include "toolkit/recipe.hpp"

namespace condacuda {
namespace {

Stop already_exists(const std::string& prefix) {
  return {Code::create_failed,
          prefix + " already exists",
          {"choose another name, or check that one with `condacuda doctor --env " +
               shell_quote(prefix) + " --fix`",
           {}}};
}

std::string new_prefix(const Arguments& arguments, const Request& request,
                       const PackageManager& manager) {
  const std::string typed = trim(arguments.value("env"));
  if (typed.empty() || is_one_of(typed, {".", "..", "~", "base"}))
    throw UsageError("`create` needs --env with the new environment's name or path");
  std::string prefix = contains(typed, "/")
                           ? request.where.path(typed)
                           : manager.environments_folder(arguments.environment) + "/" + typed;
  if (os::exists(prefix) || !os::link_target(prefix).empty()) throw already_exists(prefix);
  return prefix;
}

/// Shows the tool's progress, and keeps its account of a failure for the finding.
void run_solver(const Strings& command, const Variables& environment) {
  std::cerr << shell_join(command) << "\n";
  std::string pending;
  Strings account;
  const os::Outcome outcome =
      os::Child({command, environment, os::Patience::unlimited}).wait([&](std::string_view bytes) {
        for (pending += bytes; contains(pending, "\n"); pending = after(pending, "\n")) {
          const std::string line = without_credentials(before(pending, "\n"));
          if (account.empty() && !starts_solver_error(line)) {
            std::cerr << line << "\n";
          } else if (!trim(line).empty()) {
            account.push_back(trim(line));
          }
        }
      });
  if (outcome.ok()) return;
  throw Stop(Code::create_failed,
             os::file_name(command.front()) + " " + outcome.describe() + "\n" +
                 join(solver_reason(account), "\n"),
             {"see the releases on offer with `" + os::file_name(command.front()) +
                  " search -c conda-forge cuda-nvcc`",
              {}});
}

int run_create(const Arguments& arguments) {
  Request request = arguments.request();
  const PackageManager manager = PackageManager::detect("", arguments.environment);
  if (manager.program.empty())
    throw Stop(Code::create_failed, "found no micromamba, mamba or conda",
               {"install one of them; micromamba is a single file and needs no root", {}});
  const std::string prefix = new_prefix(arguments, request, manager);
  Plan machines;
  if (!request.wish.release.known()) DeviceListing(Job(request, "")).add_to(machines);
  append(machines.survey.groups, machines.targets.groups);

  // A launcher may have kept us waiting, and the conda tools replace what they find.
  os::ClaimedFolder unfinished(prefix);
  if (!unfinished.is_ours()) throw already_exists(prefix);
  run_solver(manager.create_command(
                 prefix, environment_specs(release_spec(request.wish.release, machines.survey),
                                           request.components)),
             arguments.environment);
  request.wish.bindings = {{"the new environment", prefix}};
  const Plan plan = diagnose(Job(request, ""));
  // A fault of this machine's driver, or of the shell, is no reason to throw a sound environment
  // away.
  const bool unsound =
      plan.toolkit.root.empty() || any_in(plan.findings, [](const Finding& finding) {
        return finding.severity == Severity::error &&
               is_one_of(name_of(finding.code),
                         {"mixed-packages", "package-damaged", "nvcc-missing", "nvcc-broken",
                          "component-missing", "component-mismatch", "unsupported-path"});
      });
  if (unsound) {
    std::cerr << prefix << " failed the checks, and is removed\n";
  } else {
    os::append_to_file(prefix + "/conda-meta/pinned",
                       "cuda-version " + plan.toolkit.version.release().str() + ".*\n");
    unfinished.keep();
  }
  return print_report(arguments, request, plan);
}

}  // namespace

CommandSpec create_command() {
  std::vector<Option> options = check_options();
  options.push_back(json_option());
  return {"create",
          "Make a pinned conda environment for CUDA, and validate it",
          "",
          options,
          {"condacuda create --cuda 12.4 --env cuda12 --with cublas,cudnn",
           "condacuda create --env ./env    # the newest release that the driver and GPUs support"},
          run_create};
}

}  // namespace condacuda
