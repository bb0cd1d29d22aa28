#include "actions/create.hpp"

#include "conda/making.hpp"
#include "conda/solver.hpp"
#include "os/files.hpp"
#include "plan/pipeline.hpp"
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

Machines machines_to_fit(const Request& request) {
  if (request.toolkit.release.known()) return {};
  return GpuListing(request.gpus, request.where).finish(Workspace(request.cache).folder).all();
}

// A fault of this machine's driver, or of the shell, is no reason to throw an environment away.
bool is_unsound(const Plan& plan) {
  const Codes of_packages{Code::mixed_packages,  Code::package_damaged,   Code::nvcc_missing,
                          Code::nvcc_broken,     Code::component_missing, Code::component_mismatch,
                          Code::unsupported_path};
  return plan.toolkit.root.empty() || any_in(plan.findings, [&](const Finding& finding) {
           return finding.severity == Severity::error && is_in(finding.code, of_packages);
         });
}

}  // namespace

Request for_new_environment(Request request, const std::string& prefix) {
  request.toolkit.bindings = {{"the new environment", prefix}};
  return request;
}

Plan create_environment(const Request& request, const std::string& name,
                        const os::Child::Listener& say) {
  const Variables& environment = request.where.environment;
  const PackageManager manager = PackageManager::for_new_environment(environment);
  const std::string prefix = contains(name, "/")
                                 ? request.where.path(name)
                                 : manager.environments_folder(environment) + "/" + name;
  Strings specs = unfinished_specs(prefix);
  const bool resumes = !specs.empty();
  if (os::exists(prefix) && !resumes) throw already_exists(prefix);
  if (!resumes || request.toolkit.release.known())
    specs = environment_specs(release_spec(request.toolkit.release, machines_to_fit(request)),
                              request.components.required);
  // A launcher may have kept us waiting.
  os::ClaimedFolder folder(prefix);
  if (!folder.is_ours() && !resumes) throw already_exists(prefix);
  fill_environment(manager, prefix, specs, environment, say);
  Plan plan = diagnose(for_new_environment(request, prefix), Workspace(request.cache));
  if (is_unsound(plan) && folder.is_ours()) {
    say(prefix + " failed the checks, and is removed\n");
    return plan;
  }
  pin_release(prefix);
  folder.keep();
  return plan;
}

}  // namespace condacuda
