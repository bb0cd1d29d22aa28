#include "plan/pipeline.hpp"

#include "checks/machines.hpp"
#include "steps/head_start.hpp"
#include "steps/libraries.hpp"

namespace condacuda {
namespace {

TrialRecipe recipe_for(const Request& request, const Plan& plan) {
  const TrialRecipe recipe =
      plan_trial(request.linking, plan.toolkit, plan.components, plan.compilers, plan.linking,
                 trial_code(plan).architectures, request.builds_kernel());
  return cmake_can_build_trial(request, plan) ? in_style(recipe, request.cmake.style) : recipe;
}

/// Hands each step its inputs, and collects what it returns. Only this class writes to a plan.
class Pipeline {
 public:
  Pipeline(const Request& request, const Workspace& work, Plan plan = {})
      : request_(request), work_(work), plan_(std::move(plan)) {}

  Plan resolve() {
    try {
      GpuListing listing(request_.gpus, request_.where);
      plan_.torch = torch_to_serve(request_.frameworks);
      if (settle_toolkit(listing) && settle_frameworks() && settle_compilers(listing) &&
          settle_code(listing)) {
        settle_linking();
        run_cached_kernel();
      }
    } catch (const Stop& stop) {
      note({stop.finding});
    }
    return plan_;
  }

  Plan verify(const Trial& trial, TrialOrigin origin, std::vector<Resolved> resolved) {
    const Variables environment =
        program_environment(request_.linking, plan_.linking, request_.where.environment);
    TrialEvidence evidence;
    if (!keep(evidence, examine_trial(trial.files(), origin, plan_.compilers.cxx,
                                      request_.where.target, environment, work_)))
      return plan_;
    append(resolved, evidence.cuda_files);
    if (!note(audit(resolved, {plan_.toolkit, plan_.components.all, plan_.shell.carriers(),
                               plan_.packages.manager})) ||
        !note(evidence.faults))
      return plan_;
    plan_.trial_built = origin != TrialOrigin::failed;
    if (origin == TrialOrigin::built) trial.remember();
    if (!plan_.gpus.can_run_kernel()) return plan_;
    if (plan_.trial_built && request_.builds_kernel())
      plan_.gpus =
          run_kernel(plan_.gpus, request_.gpus, trial.files().program(), environment, work_.folder);
    judge_machines();
    return plan_;
  }

 private:
  Strings required_components() const {
    Strings names = request_.components.required;
    for (const auto& name : components_for(plan_.torch)) add_unique(names, name);
    return names;
  }

  bool settle_toolkit(GpuListing& listing) {
    const Surroundings& where = request_.where;
    note(work_.findings());
    ToolkitNeed need{required_components(), plan_.torch.cuda, plan_.torch.gate.newest_gcc,
                     [&] { return listing.finish(work_.folder).all(); }};
    // What PyTorch's wheels hold need not be fetched again.
    auto& names = need.components;
    names.erase(std::remove_if(names.begin(), names.end(),
                               [&](const std::string& name) {
                                 return plan_.torch.found() &&
                                        locate_component(with_torch_wheels({}, plan_.torch),
                                                         component_kind(name), {})
                                            .found &&
                                        !component_kind(name).header.empty();
                               }),
                names.end());
    const auto [selection, findings] =
        obtain_toolkit(request_.toolkit, need, request_.provision, where);
    plan_.toolkit = selection.toolkit;
    plan_.choice = selection.choice;
    plan_.passed_over = selection.passed_over;
    return note(findings) && note(check_paths(plan_.toolkit, work_.folder)) &&
           (!request_.builds_kernel() || note(check_temporary_folder(where))) &&
           keep(plan_.packages, read_packages(plan_.toolkit, required_components(),
                                              where.environment, work_.cache)) &&
           keep(plan_.toolkit, ask_nvcc(plan_.toolkit, request_.toolkit, where,
                                        plan_.packages.manager, work_.cache)) &&
           folder_still_fits();
  }

  bool settle_frameworks() {
    const FrameworkQuery& query = request_.frameworks;
    if (query.torch_is_optional && plan_.torch.cuda.major() != plan_.toolkit.version.major())
      plan_.torch = {};
    const auto other_toolkit = [&](const Version& release) {
      return fix_by_release(release, request_.toolkit, request_.where);
    };
    if (!keep(plan_.frameworks, judge_frameworks(query, plan_.torch, plan_.toolkit, other_toolkit)))
      return false;
    plan_.toolkit = with_torch_wheels(plan_.toolkit, plan_.torch);
    return true;
  }

  bool settle_compilers(GpuListing& listing) {
    const Toolkit& toolkit = plan_.toolkit;
    CompilerQuery query = request_.compilers;
    query.limit = plan_.torch.gate;
    ComponentQuery components = request_.components;
    components.required = required_components();
    plan_.shell = clean_shell(request_.shell, toolkit, request_.where, work_);
    if (!keep(plan_.components, find_components(components, toolkit, plan_.packages.manager,
                                                request_.where.environment, work_.cache)))
      return false;
    if (request_.frameworks.wants_torch)
      plan_.components.all.push_back(torch_component(plan_.torch));
    const GivenCompilers given =
        given_compilers(query, toolkit, plan_.packages, plan_.shell, work_);
    plan_.compilers.cxx = given.cxx;
    plan_.compilers.cuda.host = given.host;
    const auto start_ahead = [&](const Compilers& compilers) {
      // A launcher may mean a queue, which is not worth joining for compilers that may not work.
      if (!request_.gpus.launcher.empty()) return;
      make_head_start(
          request_.cmake.detection, compilers.cuda,
          [&] { return foresee_trial(compilers, listing); }, work_);
    };
    return folder_still_fits() &&
           keep(plan_.compilers, choose_compilers(given, query, toolkit, plan_.packages,
                                                  plan_.shell, work_, start_ahead)) &&
           folder_still_fits();
  }

  /// The trial that the later steps will come to, if these compilers prove to work.
  std::optional<Trial> foresee_trial(const Compilers& compilers, GpuListing& listing) const {
    Pipeline draft(request_, work_, plan_);
    draft.plan_.compilers = compilers;
    if (!draft.settle_code(listing)) return std::nullopt;
    LinkQuery query = request_.linking;
    query.needs_home = false;
    draft.plan_.linking =
        plan_linking(query, plan_.toolkit, plan_.components, compilers, {}, work_);
    return Trial(recipe_for(request_, draft.plan_), {}, work_);
  }

  bool settle_code(GpuListing& listing) {
    plan_.gpus = listing.finish(work_.folder);
    note(check_torch_runs(request_.frameworks, plan_.torch, plan_.gpus.all()));
    ArchitectureQuery query = request_.architectures;
    query.framework = torch_architectures(plan_.torch);
    if (request_.builds_kernel() &&
        !keep(plan_.code, choose_architectures(query, plan_.toolkit, plan_.gpus)))
      return false;
    // With no GPU to run the kernel on, the verdict on the machines is already known.
    return plan_.gpus.can_run_kernel() || judge_machines();
  }

  void settle_linking() {
    if (request_.linking.needs_home && !is_in(Code::mixed_toolkits, request_.ignored))
      plan_.seal = plan_seal(plan_.scope(), plan_.compilers, request_.where, work_.homes());
    plan_.linking = plan_linking(request_.linking, plan_.toolkit, plan_.components, plan_.compilers,
                                 plan_.seal, work_);
  }

  void run_cached_kernel() {
    if (!request_.builds_kernel() || !request_.gpus.launcher.empty() ||
        !plan_.gpus.can_run_kernel())
      return;
    if (const Trial trial = trial_for(request_, plan_, work_); trial.restore()) {
      plan_.gpus = run_kernel_early(
          plan_.gpus, trial.files().program(),
          program_environment(request_.linking, plan_.linking, request_.where.environment));
    }
  }

  bool folder_still_fits() {
    return note(check_build_folder(request_.build_folder, plan_.state(request_)));
  }

  bool judge_machines() {
    if (!note(judge_gpus(plan_.gpus, plan_.expectation(request_)))) return false;
    return !request_.gpus.required() || plan_.gpus.validated() || note({device_not_validated()});
  }

  std::string provisioning_offer(const Finding& finding) const {
    const Codes curable{Code::toolkit_not_found, Code::toolkit_version, Code::component_missing,
                        Code::framework_mismatch};
    const bool is_about_torch = request_.frameworks.wants_torch && !plan_.torch.found();
    if (request_.provision.enabled || finding.severity != Severity::error ||
        !is_in(finding.code, curable) || is_about_torch)
      return {};
    return std::string(request_.toolkit.bindings.empty() ? "" : "name no toolkit, and ") +
           "have one made with " +
           (request_.toolkit.env_setting == "--env" ? "--provision" : "-DCondaCUDA_PROVISION=ON");
  }

  /// Adds findings that are new. True while the plan has no error.
  bool note(const Findings& findings) {
    const Findings known = plan_.findings;
    for (auto finding : demoted(findings, request_.ignored)) {
      finding.fix.alternative = provisioning_offer(finding);
      if (!is_in(finding, known)) plan_.findings.push_back(finding);
    }
    return plan_.ok();
  }

  template <typename Value>
  bool keep(Value& place, Decision<Value> decision) {
    place = std::move(decision.value);
    return note(decision.findings);
  }

  const Request& request_;
  const Workspace& work_;
  Plan plan_;
};

}  // namespace

Plan resolve(const Request& request, const Workspace& work) {
  Plan plan = Pipeline(request, work).resolve();
  // Only a compile shows that an installed toolkit has no host compiler that fits.
  const bool lacks_host = any_in(plan.findings, [](const Finding& finding) {
    return finding.severity == Severity::error &&
           is_in(finding.code, {Code::host_missing, Code::host_unsupported});
  });
  if (!request.provision.enabled || !lacks_host || !plan.shell.host.value.empty() ||
      !request.toolkit.bindings.empty())
    return plan;
  Request again = request;
  again.provision.passes_over_installed = true;
  return Pipeline(again, work).resolve();
}

DeviceCode trial_code(const Plan& plan) {
  DeviceCode code = plan.code;
  if (!code.architectures.empty() && !plan.gpus.can_run_kernel())
    code.architectures = {plan.code.architectures.back()};
  return code;
}

// try_compile would detect the compilers' link folders afresh, which fails for two compilers.
bool cmake_can_build_trial(const Request& request, const Plan& plan) {
  return request.caller == Caller::package && request.cmake.enable_cuda &&
         request.cmake.cxx_is_enabled && plan.compilers.cxx.same_as(plan.compilers.cuda.host);
}

Trial trial_for(const Request& request, const Plan& plan, const Workspace& work) {
  // Then it makes no difference whether CMake or the head start has built it.
  const bool recipe_is_whole = request.cmake.is_plain && plan.components.mpi_wrapper.empty() &&
                               request.linking.run_path == RunPath::install;
  const bool needs_cmake = cmake_can_build_trial(request, plan) && !recipe_is_whole;
  return {recipe_for(request, plan), needs_cmake ? request.cmake.settings : Variables(), work};
}

Plan verify(const Request& request, Plan plan, const Workspace& work, const Trial& trial,
            TrialOrigin origin, const std::vector<Resolved>& resolved) {
  return Pipeline(request, work, std::move(plan)).verify(trial, origin, resolved);
}

Decision<BuiltCode> check_project(const Request& request, const Plan& plan,
                                  const ProjectTargets& targets, const Workspace& work) {
  const Toolkit& toolkit = plan.toolkit;
  const Variables& environment = plan.shell.environment;
  auto [built, findings] = find_built_code(plan.built, targets.code, plan.code, toolkit, plan.gpus,
                                           plan.expectation(request));
  append(findings, check_absent_targets(targets.named, toolkit, plan.packages.manager));
  append(findings, check_target_paths(targets, plan.scope()));
  append(findings, check_projects_torch(targets.named, toolkit));
  append(findings, check_own_companions(targets.named, plan.scope(), environment, work.cache));
  append(findings, check_hidden_libraries(targets.beside_companions, plan.linking.full_run_path));
  if (targets.has_shared_cuda)
    append(findings, check_shared_glibc(plan.compilers,
                                        value_of(plan.shell.flags, "CMAKE_EXE_LINKER_FLAGS")));
  // A fault that was a warning in a package that nothing used may be an error by now.
  if (any_in(plan.findings, [](const Finding& finding) {
        return is_in(finding.code, {Code::mixed_packages, Code::package_damaged});
      })) {
    for (const auto& finding : read_packages(toolkit, components_named(targets.named), environment,
                                             work.cache, targets.uses_device_lto)
                                   .findings) {
      if (finding.severity == Severity::error) findings.push_back(finding);
    }
  }
  return {built, demoted(findings, request.ignored)};
}

Plan diagnose(const Request& request, const Workspace& work) {
  Plan plan = resolve(request, work);
  if (!plan.ok()) return plan;
  const Trial trial = trial_for(request, plan, work);
  return verify(request, std::move(plan), work, trial, trial.obtain());
}

}  // namespace condacuda
