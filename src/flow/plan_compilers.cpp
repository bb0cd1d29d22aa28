#include "checks/host.hpp"
#include "checks/trial.hpp"
#include "flow/build_folder.hpp"
#include "flow/resolve.hpp"
#include "flow/verify.hpp"
#include "toolkit/nvcc.hpp"
#include "trial/intrinsics.hpp"

namespace condacuda {
namespace {

constexpr std::size_t most_trials = 3;

struct HostOption {
  std::string path;
  std::string reason;
};

class CompilerChoice {
 public:
  CompilerChoice(const Job& job, Plan& plan, const PackageManager& manager)
      : job_(job),
        request_(job.request),
        plan_(plan),
        manager_(manager),
        environment_(plan.changed_environment(job.request.where.environment)),
        gate_(HostGate::parse(
            os::read_if_present(os::find_in(plan.toolkit.include_dirs, "crt/host_config.h")))) {}

  void choose(const NamedHost& named) {
    const std::string cxx = project_compiler();
    if (!cxx.empty()) plan_.cxx = describe(cxx, "CMAKE_CXX_FLAGS");
    if (!cxx.empty() && !plan_.cxx.works())
      throw missing(cxx + " does not work as a C++ compiler", "");
    if (request_.builds_kernel()) {
      choose_host(named);
    } else {
      plan_.host = cxx.empty() ? first_compiler() : plan_.cxx;
    }
    if (!plan_.ok()) return;
    plan_.chose_cxx = cxx.empty();
    if (plan_.chose_cxx) plan_.cxx = describe(as_cxx_driver(plan_.host.path), "CMAKE_CXX_FLAGS");
    plan_.state.cxx = plan_.chose_cxx ? plan_.cxx.path : request_.earlier.cxx;
    plan_.state.versions["the C++ compiler"] = plan_.cxx.title();
    if (request_.builds_kernel()) job_.record(plan_, check_compiler_pair(plan_.cxx, plan_.host));
  }

 private:
  Compiler describe(const std::string& path, const std::string& flags) const {
    return describe_compiler(path,
                             value_of(plan_.flags, flags) + " " + request_.directory_options(),
                             environment_, job_.cache);
  }

  Stop missing(const std::string& message, const std::string& setting) const {
    return {Code::host_missing, message, host_fix(plan_.toolkit, gate_, manager_, {}, setting)};
  }

  /// The C++ compiler that the project has or the user named; nothing if it is ours to choose.
  std::string project_compiler() const {
    std::string setting = "CMAKE_CXX_COMPILER";
    std::string value = request_.cxx_command();
    if (value.empty() && request_.earlier.cxx.empty() &&
        !is_activation_compiler(value_of(environment_, "CXX"), environment_)) {
      setting = "CXX";
      value = value_of(environment_, setting);
    }
    if (value.empty()) return {};
    std::string path = locate_compiler(value, environment_);
    if (path.empty())
      throw missing(setting + " is " + value + ", and there is no such program", setting);
    return path;
  }

  std::vector<HostOption> options() const {
    std::vector<HostOption> found;
    const auto add = [&](const std::string& path, const std::string& reason) {
      if (!path.empty() &&
          !any_in(found, [&](const HostOption& option) { return option.path == path; }))
        found.push_back({path, reason});
    };
    add(plan_.cxx.path, "the project's C++ compiler");
    add(locate_compiler(value_of(environment_, "CXX"), environment_), "the active environment's");
    if (found.empty()) add(os::find_program("c++", environment_), "the default C++ compiler");
    for (const auto& prefix : plan_.toolkit.prefixes) {
      for (const auto& path : compilers_in_prefix(prefix, request_.where.processor))
        add(path, "the environment's own");
    }
    // Debian's package keeps a compiler that fits beside nvcc.
    add(os::find_in({os::parent(plan_.toolkit.nvcc)}, "g++"), "the toolkit's own");
    for (const auto& path :
         request_.cross_compiling() ? Strings() : compilers_on_path(environment_))
      add(path, "found on PATH");
    return found;
  }

  Compiler first_compiler() const {
    for (const auto& option : options()) {
      if (Compiler compiler = describe(option.path, "CMAKE_CXX_FLAGS"); compiler.works())
        return compiler;
    }
    throw missing("there is no C++ compiler in " + plan_.toolkit.title() + " or on PATH", "");
  }

  bool admitted(const Compiler& compiler) const {
    const std::string flags = value_of(plan_.flags, "CMAKE_CUDA_FLAGS") +
                              value_of(environment_, "NVCC_PREPEND_FLAGS") +
                              value_of(environment_, "NVCC_APPEND_FLAGS");
    return gate_.admits(compiler) || contains(flags, "-allow-unsupported-compiler") ||
           is_one_of(name_of(Code::host_unsupported), request_.ignore);
  }

  QuickResult try_host(const Compiler& compiler) {
    plan_.host = compiler;
    NvccCall call = nvcc_call(job_, plan_);
    call.flags.push_back("-arch=sm_" + detection_architecture(plan_));
    return quick_compile(call, job_.cache, job_.folder);
  }

  /// The first option that passes the gate and the trial, other than `rejected`.
  std::optional<std::pair<HostOption, QuickResult>> find_working(const Compiler& rejected) {
    std::vector<Compiler> tried{rejected};
    for (const auto& option : options()) {
      const Compiler compiler = describe(option.path, "CMAKE_CUDA_FLAGS");
      if (!compiler.works() || !admitted(compiler) ||
          any_in(tried, [&](const Compiler& other) { return other.same_as(compiler); }))
        continue;
      if (tried.size() > most_trials) break;
      tried.push_back(compiler);
      if (const QuickResult result = try_host(compiler); result.compiles)
        return std::pair(option, result);
    }
    return std::nullopt;
  }

  /// The compiler that is not ours to change, if there is one.
  HostOption bound_host(const NamedHost& named) const {
    if (!named.value.empty()) {
      const std::string path = locate_compiler(named.value, environment_);
      if (path.empty())
        throw missing(named.setting + " names " + named.value + ", and there is no such program",
                      named.setting);
      return {request_.wish.enabled_nvcc.empty() ? as_cxx_driver(path) : path, named.setting};
    }
    if (os::is_program(request_.earlier.host))
      return {request_.earlier.host, "as in the first configure"};
    if (request_.wish.enabled_nvcc.empty()) return {};
    return {locate_compiler(named.from_activation.empty() ? "g++" : named.from_activation,
                            environment_),
            "nvcc's default"};
  }

  Finding rejection(const Compiler& compiler, const QuickResult& result, const Fix& fix) const {
    if (!admitted(compiler)) return host_too_new(compiler, plan_.toolkit, gate_, fix);
    const BuildTrace trace = BuildTrace::parse(result.output);
    const Findings strangers = audit(cuda_files_in(trace), audit_scope(job_, plan_));
    if (!strangers.empty()) return strangers.front();
    Finding finding = explain_failure(trace, job_.keep_log("quick", result.output));
    if (finding.code == Code::host_unsupported) finding.fix = fix;
    return finding;
  }

  void choose_host(const NamedHost& named) {
    HostOption option = bound_host(named);
    const bool bound = !option.path.empty();
    const Compiler first =
        describe(bound ? option.path : first_compiler().path, "CMAKE_CUDA_FLAGS");
    if (!first.works())
      throw missing(first.path + " does not work as a C++ compiler", named.setting);
    if (!bound) option = options().front();
    plan_.host = first;
    if (bound && !note_host()) return;
    if (admitted(first) && !audit_nvcc_tools()) return;
    QuickResult result = admitted(first) ? try_host(first) : QuickResult();
    if (!result.compiles) {
      const auto working = find_working(first);
      if (bound || !working) {
        const Fix fix = host_fix(plan_.toolkit, gate_, manager_, working ? plan_.host : Compiler(),
                                 bound && named.setting.empty() ? "CUDAHOSTCXX" : named.setting);
        plan_.host = first;
        throw Stop(rejection(first, result, fix));
      }
      option = {working->first.path,
                working->first.reason + ", as nvcc does not work with " + first.title()};
      result = working->second;
      if (!admitted(first) && !audit_nvcc_tools()) return;
    }
    plan_.host_reason = option.reason;
    if (!bound && !note_host()) return;
    const bool may_be_used = result.intrinsics_error.empty() ||
                             request_.caller == Caller::command_line ||
                             sources_name_intrinsics(request_.where.project);
    job_.record(plan_, check_intrinsics(result, plan_.host, may_be_used));
  }

  bool note_host() {
    plan_.state.host = plan_.host.path;
    plan_.state.versions["the host compiler"] = plan_.host.title();
    return check_build_folder(job_, plan_);
  }

  /// nvcc looks for its helpers on PATH when its own are gone.
  bool audit_nvcc_tools() {
    const NvccCall call = nvcc_call(job_, plan_);
    const Strings command{call.nvcc, "-ccbin", call.host, "--dryrun", "-x", "cu", "/dev/null"};
    Strings key = command;
    append(key, call.key);
    std::string output = job_.cache.load(key).value_or("");
    if (output.empty()) {
      const os::Outcome outcome = os::run_tool(command, call.environment);
      // The quick compile will fail too, and say why.
      if (!outcome.ok()) return true;
      output = outcome.output;
      job_.cache.store(key, output, {});
    }
    std::vector<Resolved> tools;
    for (const auto& [name, path] : dryrun_tools(output)) {
      if (!path.empty()) tools.push_back({"nvcc's helper", path});
      plan_.tools += os::stamp(path) + " ";
    }
    AuditScope scope = audit_scope(job_, plan_);
    scope.carriers.clear();
    return job_.record(plan_, audit(tools, scope));
  }

  const Job& job_;
  const Request& request_;
  Plan& plan_;
  const PackageManager& manager_;
  Variables environment_;
  HostGate gate_;
};

}  // namespace

void plan_compilers(const Job& job, Plan& plan, const NamedHost& named,
                    const PackageManager& manager) {
  CompilerChoice(job, plan, manager).choose(named);
}

}  // namespace condacuda
