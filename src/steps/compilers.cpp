#include "steps/compilers.hpp"

#include "checks/audit.hpp"
#include "checks/host.hpp"
#include "checks/trial.hpp"
#include "os/files.hpp"
#include "toolkit/nvcc.hpp"
#include "trial/intrinsics.hpp"

namespace condacuda {
namespace {

constexpr std::size_t most_trials = 3;

struct HostOption {
  std::string path;
  std::string reason;
};

/// One host compiler, and what became of it.
struct Attempt {
  CudaCompiler cuda;
  std::string reason;
  /// What is wrong with nvcc's own helper programs.
  Findings helpers;
  QuickResult result;
};

class CompilerSearch {
 public:
  CompilerSearch(const CompilerQuery& query, const Toolkit& toolkit, const Packages& packages,
                 const BuildShell& shell, const Workspace& work,
                 std::function<void(const Compilers&)> before_proof = {})
      : query_(query),
        toolkit_(toolkit),
        packages_(packages),
        shell_(shell),
        work_(work),
        before_proof_(std::move(before_proof)),
        gate_(HostGate::parse(
                  os::read_if_present(os::find_in(toolkit.include_dirs, "crt/host_config.h")))
                  .and_also(query.limit)) {}

  GivenCompilers given() const {
    GivenCompilers compilers;
    if (const std::string cxx = project_compiler(); !cxx.empty())
      compilers.cxx = working(cxx, "CMAKE_CXX_FLAGS", "");
    const HostOption bound = query_.builds_kernel ? bound_host() : HostOption();
    if (bound.path.empty()) return compilers;
    compilers.host = working(bound.path, "CMAKE_CUDA_FLAGS", shell_.host.setting);
    compilers.host_reason = bound.reason;
    return compilers;
  }

  Decision<Compilers> choose(const GivenCompilers& given) const {
    Decision<Compilers> decision;
    if (query_.builds_kernel) {
      decision = choose_host(given);
    } else {
      decision.value.cuda = nvcc_with(given.cxx.works() ? given.cxx : first_compiler(given));
    }
    Compilers& compilers = decision.value;
    compilers.cxx = given.cxx;
    if (has_error(decision.findings)) return decision;
    append(decision.findings, check_compiler_options(query_.cxx_command));
    compilers.chose_cxx = !given.cxx.works();
    compilers.cxx = cxx_with(given, compilers.cuda.host);
    if (query_.builds_kernel)
      append(decision.findings, check_compiler_pair(compilers.cxx, compilers.cuda.host));
    return decision;
  }

 private:
  std::string variable(const std::string& name) const { return value_of(shell_.environment, name); }

  Compiler describe(const std::string& path, const std::string& flags) const {
    return describe_compiler(path, value_of(shell_.flags, flags) + " " + query_.directory_options,
                             shell_.environment, work_.cache);
  }

  Compiler cxx_with(const GivenCompilers& given, const Compiler& host) const {
    return given.cxx.works() ? given.cxx : describe(as_cxx_driver(host.path), "CMAKE_CXX_FLAGS");
  }

  Stop missing(const std::string& message, const std::string& setting) const {
    return {Code::host_missing, message, host_fix(toolkit_, gate_, packages_.manager, {}, setting)};
  }

  Compiler working(const std::string& path, const std::string& flags,
                   const std::string& setting) const {
    Compiler compiler = describe(path, flags);
    if (!compiler.works()) throw missing(path + " does not work as a C++ compiler", setting);
    return compiler;
  }

  /// The C++ compiler that the project has or the user named; nothing if it is ours to choose.
  std::string project_compiler() const {
    std::string setting = "CMAKE_CXX_COMPILER";
    std::string value = query_.cxx_command;
    if (value.empty() && query_.earlier_cxx.empty() &&
        !is_activation_compiler(variable("CXX"), shell_.environment)) {
      setting = "CXX";
      value = variable(setting);
    }
    if (value.empty()) return {};
    std::string path = locate_compiler(value, shell_.environment);
    if (path.empty())
      throw missing(setting + " is " + value + ", and there is no such program", setting);
    return path;
  }

  HostOption bound_host() const {
    const NamedHost& named = shell_.host;
    if (!named.value.empty()) {
      const std::string path = locate_compiler(named.value, shell_.environment);
      if (path.empty())
        throw missing(named.setting + " names " + named.value + ", and there is no such program",
                      named.setting);
      return {query_.cuda_is_enabled ? path : as_cxx_driver(path), named.setting};
    }
    if (os::is_program(query_.earlier_host))
      return {query_.earlier_host, "as in the first configure"};
    if (!query_.cuda_is_enabled) return {};
    return {locate_compiler(named.from_activation.empty() ? "g++" : named.from_activation,
                            shell_.environment),
            "nvcc's default"};
  }

  std::vector<HostOption> options(const GivenCompilers& given) const {
    std::vector<HostOption> found;
    const auto add = [&](const std::string& path, const std::string& reason) {
      if (!path.empty() &&
          !any_in(found, [&](const HostOption& option) { return option.path == path; }))
        found.push_back({path, reason});
    };
    add(given.cxx.path, "the project's C++ compiler");
    add(locate_compiler(variable("CXX"), shell_.environment), "the active environment's");
    if (found.empty()) add(os::find_program("c++", shell_.environment), "the default C++ compiler");
    for (const auto& prefix : toolkit_.prefixes) {
      for (const auto& path : compilers_in_prefix(prefix, toolkit_.target))
        add(path, "the environment's own");
    }
    // Debian's package keeps a compiler that fits beside nvcc.
    add(os::find_in({os::parent(toolkit_.nvcc)}, "g++"), "the toolkit's own");
    for (const auto& path :
         toolkit_.target.is_cross() ? Strings() : compilers_on_path(shell_.environment))
      add(path, "found on PATH");
    return found;
  }

  Compiler first_compiler(const GivenCompilers& given) const {
    for (const auto& option : options(given)) {
      if (Compiler compiler = describe(option.path, "CMAKE_CXX_FLAGS"); compiler.works())
        return compiler;
    }
    throw missing("there is no C++ compiler in " + toolkit_.title() + " or on PATH", "");
  }

  bool admitted(const Compiler& compiler) const {
    const std::string flags = value_of(shell_.flags, "CMAKE_CUDA_FLAGS") +
                              variable("NVCC_PREPEND_FLAGS") + variable("NVCC_APPEND_FLAGS");
    return gate_.admits(compiler) || contains(flags, "-allow-unsupported-compiler") ||
           is_in(Code::host_unsupported, query_.ignored);
  }

  CudaCompiler nvcc_with(const Compiler& host) const {
    CudaCompiler cuda{toolkit_.nvcc, toolkit_.architectures, host, {},
                      shell_.flags,  shell_.environment};
    for (const auto& [name, version] : packages_.versions) cuda.parts.push_back(name + version);
    return cuda;
  }

  Attempt attempt(const GivenCompilers& given, const Compiler& host,
                  const std::string& reason) const {
    Attempt tried{nvcc_with(host), reason, {}, {}};
    if (!admitted(host)) return tried;
    // nvcc looks for its helpers on PATH when its own are gone.
    std::vector<Resolved> helpers;
    for (const auto& [name, path] : nvcc_helpers(tried.cuda, work_.cache)) {
      if (!path.empty()) helpers.push_back({"nvcc's helper", path});
      tried.cuda.parts.push_back(os::stamp(path));
    }
    tried.helpers = demoted(audit(helpers, {toolkit_}), query_.ignored);
    if (has_error(tried.helpers)) return tried;
    before_proof_({cxx_with(given, host), !given.cxx.works(), tried.cuda});
    tried.result = quick_compile(tried.cuda, work_.cache, work_.folder);
    return tried;
  }

  /// The first option other than `rejected` that passes the gate and the quick compile, or shows
  /// that nvcc itself is at fault.
  std::optional<Attempt> find_other(const GivenCompilers& given, const Compiler& rejected) const {
    std::vector<Compiler> tried{rejected};
    for (const auto& option : options(given)) {
      const Compiler compiler = describe(option.path, "CMAKE_CUDA_FLAGS");
      if (!compiler.works() || !admitted(compiler) ||
          any_in(tried, [&](const Compiler& other) { return other.same_as(compiler); }))
        continue;
      if (tried.size() > most_trials) break;
      tried.push_back(compiler);
      Attempt other = attempt(given, compiler,
                              option.reason + ", as nvcc does not work with " + rejected.title());
      if (other.result.compiles || has_error(other.helpers)) return other;
    }
    return std::nullopt;
  }

  Finding rejection(const Attempt& failed, const Fix& fix, bool another_works) const {
    if (!admitted(failed.cuda.host)) {
      const bool by_framework =
          !query_.limit.admits(failed.cuda.host) &&
          gate_.limit_for(failed.cuda.host) == query_.limit.limit_for(failed.cuda.host);
      return host_too_new(
          failed.cuda.host,
          (by_framework ? "PyTorch with CUDA " : "CUDA ") + toolkit_.version.release().str(), gate_,
          fix);
    }
    const BuildTrace trace = BuildTrace::parse(failed.result.output);
    const Findings strangers =
        audit(cuda_files_in(trace), {toolkit_, {}, shell_.carriers(), packages_.manager});
    if (!strangers.empty()) return strangers.front();
    Finding finding = explain_failure(trace, work_.keep_log("quick", failed.result.output));
    if (finding.code == Code::trial_failed && another_works) {
      finding.code = Code::host_unsupported;
      finding.message = "nvcc does not work with " + failed.cuda.host.title() + "\n" +
                        after(finding.message, "\n");
    }
    if (finding.code == Code::host_unsupported) finding.fix = fix;
    return finding;
  }

  Decision<Compilers> choose_host(const GivenCompilers& given) const {
    const bool bound = given.host.works();
    const std::string& setting = shell_.host.setting;
    const Compiler first =
        bound ? given.host : working(first_compiler(given).path, "CMAKE_CUDA_FLAGS", setting);
    Attempt chosen =
        attempt(given, first, bound ? given.host_reason : options(given).front().reason);
    if (!chosen.result.compiles && !has_error(chosen.helpers)) {
      const auto other = find_other(given, first);
      if (bound || !other) {
        const bool has_cure = other && other->result.compiles;
        const Fix fix =
            host_fix(toolkit_, gate_, packages_.manager, has_cure ? other->cuda.host : Compiler(),
                     bound && setting.empty() ? "CUDAHOSTCXX" : setting);
        Findings findings = chosen.helpers;
        findings.push_back(stopping(rejection(chosen, fix, has_cure)));
        return {{{}, false, chosen.cuda, ""}, findings};
      }
      chosen = *other;
    }
    if (has_error(chosen.helpers)) return {{{}, false, chosen.cuda, ""}, chosen.helpers};
    const QuickResult& result = chosen.result;
    Findings findings = chosen.helpers;
    if (!query_.for_build || (!result.intrinsics_error.empty() && result.intrinsics_cure.empty() &&
                              sources_name_intrinsics(query_.project)))
      append(findings, check_intrinsics(result, chosen.cuda.host));
    return {{{}, false, chosen.cuda, chosen.reason, result.intrinsics_cure}, findings};
  }

  const CompilerQuery& query_;
  const Toolkit& toolkit_;
  const Packages& packages_;
  const BuildShell& shell_;
  const Workspace& work_;
  std::function<void(const Compilers&)> before_proof_;
  HostGate gate_;
};

}  // namespace

std::string Compilers::c_compiler() const {
  const std::string named = value_of(cuda.environment, "CC");
  // What conda's activation set is only a default.
  return named.empty() || contains(named, "-conda") ? c_compiler_beside(cxx.path) : "";
}

GivenCompilers given_compilers(const CompilerQuery& query, const Toolkit& toolkit,
                               const Packages& packages, const BuildShell& shell,
                               const Workspace& work) {
  return CompilerSearch(query, toolkit, packages, shell, work).given();
}

Decision<Compilers> choose_compilers(const GivenCompilers& given, const CompilerQuery& query,
                                     const Toolkit& toolkit, const Packages& packages,
                                     const BuildShell& shell, const Workspace& work,
                                     const std::function<void(const Compilers&)>& before_proof) {
  return CompilerSearch(query, toolkit, packages, shell, work, before_proof).choose(given);
}

}  // namespace condacuda
