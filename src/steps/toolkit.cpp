#include "steps/toolkit.hpp"

#include "conda/environments.hpp"
#include "conda/making.hpp"
#include "conda/manager.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "toolkit/recipe.hpp"

namespace condacuda {
namespace {

std::string short_label(const Toolkit& toolkit) {
  return toolkit.root + " (" + toolkit.version.release().str() + ")";
}

bool is_usable(const Toolkit& toolkit, const ToolkitQuery& query) {
  return query.accepts(toolkit.version) &&
         (query.needs_nvcc ? !toolkit.nvcc.empty() : toolkit.has_headers());
}

Fix make_environment(const ToolkitQuery& query, const Surroundings& where) {
  Version release = query.release.known() ? query.release : query.range.least;
  if (!query.release.known() && query.accepts({{12, 9}})) release = {{12, 9}};
  const std::string prefix = where.path("~/.conda/envs/cuda-" + release.str());
  const auto manager = PackageManager::detect("", where.environment);
  if (os::exists(prefix))
    return {"make an environment with `condacuda create --cuda " + release.str() + " --env NAME`",
            {}};
  return {"make an environment, and name it with " + query.env_setting,
          manager.create_command(prefix, environment_specs(release_spec(release, {}), {})), prefix};
}

/// Ends a failed search with what does exist, and the way to one that would do.
Stop not_found(Code code, const std::string& message, const ToolkitQuery& query,
               const Surroundings& where) {
  Strings labels;
  std::string usable;
  for (const auto& candidate : all_toolkits(where)) {
    labels.push_back(short_label(candidate.toolkit));
    if (usable.empty() && is_usable(candidate.toolkit, query)) usable = candidate.toolkit.root;
  }
  const std::string found = labels.empty() ? "" : "\ntoolkits here: " + join_some(labels, 8);
  if (!usable.empty())
    return {code,
            message + found,
            {"set " + query.env_setting + " to one of them, such as " + usable, {}}};
  return {code,
          message + found + "\nafter the fix, name the new environment with " + query.env_setting,
          make_environment(query, where)};
}

std::string environment_named(const Binding& binding, const ToolkitQuery& query,
                              const Surroundings& where) {
  Strings names;
  Strings matches;
  for (const auto& [name, prefix] :
       known_environments(where.environment, where.project, where.system_root)) {
    if (name == binding.value) add_unique(matches, prefix);
    add_unique(names, name);
  }
  if (matches.size() == 1) return matches.front();
  if (is_one_of(active_environment(where.environment), matches))
    return active_environment(where.environment);
  if (!matches.empty()) {
    throw Stop(Code::toolkit_ambiguous,
               "several environments are named " + binding.value + "\n" + join_some(matches, 8),
               {"set " + binding.setting + " to the path of one", {}});
  }
  throw not_found(Code::toolkit_not_found,
                  binding.setting + " names the environment '" + binding.value +
                      "', and there is none\nenvironments here: " +
                      (names.empty() ? "none" : join_some(names, 12)) + " (a path needs a slash)",
                  query, where);
}

Toolkit bound_toolkit(const Binding& binding, const ToolkitQuery& query,
                      const Surroundings& where) {
  std::string path = where.path(binding.value);
  if (!contains("/~", binding.value.substr(0, 1)) && binding.value == query.earlier.binding) {
    // A name or a relative path may mean something else in the shell that reruns the configure.
    path = query.earlier.root;
  } else if (!contains(binding.value, "/") && binding.value != "~") {
    const std::string program = os::find_program(binding.value, where.environment);
    if (!program.empty()) path = program;
    if (binding.takes_names) path = environment_named(binding, query, where);
  }
  if (!unfinished_specs(path).empty()) {
    throw Stop(Code::create_failed, path + " was left half made",
               {"finish it", {os::own_executable(), "create", "--env", path}});
  }
  if (auto toolkit = toolkit_at(path, where.environment, where.target)) return *toolkit;
  throw not_found(Code::toolkit_not_found,
                  binding.setting + " is " + path + ", which " +
                      (os::exists(path) ? "holds no CUDA toolkit" : "does not exist"),
                  query, where);
}

/// The toolkit that the bindings agree on. Any -D beats the environment.
std::optional<Selection> select_bound(const ToolkitQuery& query, const Surroundings& where) {
  std::vector<Binding> bindings = query.bindings;
  std::stable_partition(bindings.begin(), bindings.end(),
                        [](const Binding& binding) { return !binding.from_environment; });
  if (bindings.empty()) return std::nullopt;
  const Binding& first = bindings.front();
  Selection selection{
      bound_toolkit(first, query, where), {"", first.setting, first.value, "", ""}, {}};
  // A second call in one configure sees the variables that the first one set.
  if (!first.takes_names && selection.toolkit.root == query.earlier.root)
    selection.choice = query.earlier;
  for (const auto& other : bindings) {
    if (&other == &first || other.from_environment) continue;
    const Toolkit toolkit = bound_toolkit(other, query, where);
    if (toolkit.root == selection.toolkit.root) continue;
    throw Stop(
        Code::toolkit_conflict,
        "two settings name different toolkits\n" + first.setting + " gives " +
            short_label(selection.toolkit) + "\n" + other.setting + " gives " +
            short_label(toolkit),
        {"drop one of them; `cmake -U " + other.setting + "` removes it from a build folder", {}});
  }
  return selection;
}

Selection select_enabled(const ToolkitQuery& query, const Surroundings& where,
                         const std::optional<Selection>& bound,
                         const std::optional<Candidate>& active) {
  const Toolkit enabled = bound_toolkit({"CMAKE_CUDA_COMPILER", query.enabled_nvcc}, query, where);
  const std::string fact = "the project has already enabled CUDA with " + short_label(enabled);
  const Fix fix{
      "drop CUDA from project() or configure with `--toolchain \"$(condacuda toolchain)\"`, in a "
      "fresh build folder",
      {}};
  if (bound && bound->toolkit.root != enabled.root) {
    throw Stop(Code::toolkit_conflict,
               fact + "\n" + bound->choice.reason + " asks for " + short_label(bound->toolkit),
               fix);
  }
  if (enabled.version.known() && !enabled.version.within(query.release))
    throw Stop(Code::toolkit_conflict, fact + "\nCUDA " + query.release.str() + " was asked for",
               fix);
  if (bound) return *bound;
  // CMake found this compiler by itself, so an active environment still has its say.
  const bool other_is_active =
      !query.enabled_by_name && active && active->toolkit.has_headers() &&
      query.accepts(active->toolkit.version) &&
      !is_one_of(active->toolkit.root, {enabled.root, query.earlier.active_root});
  if (!other_is_active)
    return {enabled,
            query.earlier.root == enabled.root
                ? query.earlier
                : EarlierChoice{"", "the project's CUDA compiler",
                                query.enabled_by_name ? query.enabled_nvcc : "", "", ""},
            {}};
  // Choosing it leads to the finding that fits: nvcc-missing, or stale-build.
  if (active->toolkit.nvcc.empty() || !query.earlier.root.empty())
    return {active->toolkit, {"", active->source, "", "", ""}, {}};
  throw Stop(Code::toolkit_conflict,
             fact + "\n" + active->source + " is " + short_label(active->toolkit), fix);
}

/// What says which toolkit the shell is set up for, short of a conda environment.
std::string shell_hint(const Variables& environment) {
  const std::string home = value_of(environment, "CUDA_HOME");
  return home.empty() ? os::find_program("nvcc", environment) : home;
}

/// A build folder keeps its toolkit, unless the user has since activated another.
std::optional<Selection> select_earlier(const ToolkitQuery& query, const Surroundings& where,
                                        const std::optional<Candidate>& active) {
  const EarlierChoice& earlier = query.earlier;
  if (earlier.root.empty()) return std::nullopt;
  if (active && is_usable(active->toolkit, query) &&
      !is_one_of(active->toolkit.root, {earlier.root, earlier.active_root}))
    return std::nullopt;
  const auto toolkit = toolkit_at(earlier.root, where.environment, where.target);
  if (!toolkit || !query.accepts(toolkit->version)) return std::nullopt;
  return Selection{*toolkit, earlier, {}};
}

/// A module leaves no sign of having been meant for this build, so the folder's toolkit stands.
Findings check_shell_moved(const Toolkit& kept, const EarlierChoice& earlier,
                           const Surroundings& where) {
  const std::string hint = shell_hint(where.environment);
  if (kept.is_conda() || hint == earlier.shell_hint) return {};
  const auto offered = toolkit_at(hint, where.environment, where.target);
  if (!offered || offered->root == kept.root) return {};
  return {{Code::stale_build,
           Severity::warning,
           "this build folder keeps " + short_label(kept) + "\nthe shell now points at " +
               short_label(*offered),
           {"use a fresh build folder to switch", {}}}};
}

Selection select_unbound(const ToolkitQuery& query, const Surroundings& where,
                         const std::optional<Candidate>& active) {
  Strings passed_over;
  const auto chosen = [&](const Candidate& candidate) {
    return Selection{candidate.toolkit, {"", candidate.source, "", "", ""}, passed_over};
  };
  // An environment with CUDA's headers was meant for building, even if it lacks nvcc.
  if (active && query.accepts(active->toolkit.version) &&
      (active->toolkit.has_headers() || !active->toolkit.nvcc.empty()))
    return chosen(*active);
  if (active)
    passed_over.push_back(short_label(active->toolkit) + (query.accepts(active->toolkit.version)
                                                              ? ", which has only the runtime"
                                                              : ""));
  for (const auto& candidate : ambient_toolkits(where)) {
    if (is_usable(candidate.toolkit, query)) return chosen(candidate);
    add_unique(passed_over, short_label(candidate.toolkit));
  }
  if (query.release.known()) {
    std::vector<Candidate> matches;
    Strings labels;
    for (const auto& candidate : environment_toolkits(where)) {
      if (!is_usable(candidate.toolkit, query)) continue;
      matches.push_back(candidate);
      labels.push_back(short_label(candidate.toolkit));
    }
    if (matches.size() == 1) return chosen(matches.front());
    if (!matches.empty()) {
      throw Stop(Code::toolkit_ambiguous,
                 "several environments hold CUDA " + query.wanted() + "\n" + join_some(labels, 8),
                 {"name one with " + query.env_setting + ", or activate it", {}});
    }
  }
  const bool wrong_version = !passed_over.empty() && !query.wanted().empty();
  throw not_found(wrong_version ? Code::toolkit_version : Code::toolkit_not_found,
                  "found no CUDA toolkit" +
                      (query.wanted().empty() ? "" : " of release " + query.wanted()) +
                      "\nlooked in the active environment, CUDA_HOME, CUDA_PATH, PATH, "
                      "/usr/local/cuda*, /opt/cuda and /opt/nvidia/hpc_sdk",
                  query, where);
}

}  // namespace

bool ToolkitQuery::accepts(const Version& version) const {
  return !version.known() || (range.accepts(version) && version.within(release));
}

std::string ToolkitQuery::wanted() const {
  if (!release.known()) return range.str();
  return release.str() +
         (range.accepts(release) ? "" : " (and the project needs " + range.str() + ")");
}

Findings check_release(const Toolkit& toolkit, const ToolkitQuery& query,
                       const Surroundings& where) {
  if (query.accepts(toolkit.version)) return {};
  return {not_found(Code::toolkit_version,
                    toolkit.title() + " is CUDA " + toolkit.version.str() + ", but " +
                        query.wanted() + " was asked for",
                    query, where)
              .finding};
}

Decision<Selection> choose_toolkit(const ToolkitQuery& query, const Surroundings& where) {
  if (where.target.system != "Linux") {
    throw Stop(Code::unsupported_platform,
               "CondaCUDA builds only for Linux, and this build is for " + where.target.system,
               {"use find_package(CUDAToolkit) there", {}});
  }
  const auto active = active_toolkit(where);
  Findings findings;
  auto selection = select_bound(query, where);
  if (!query.enabled_nvcc.empty()) selection = select_enabled(query, where, selection, active);
  if (!selection) {
    selection = select_earlier(query, where, active);
    if (selection) findings = check_shell_moved(selection->toolkit, query.earlier, where);
  }
  if (!selection) selection = select_unbound(query, where, active);
  Toolkit& toolkit = selection->toolkit;
  if (const Findings wrong = check_release(toolkit, query, where); !wrong.empty())
    throw Stop(wrong.front());
  const Variables& environment = where.environment;
  if (in_conda_build(environment) && toolkit.root == os::real_path(where.variable("BUILD_PREFIX")))
    toolkit = with_host_prefix(toolkit, where.variable("PREFIX"));
  if (selection->choice.root.empty()) {
    selection->choice.root = toolkit.root;
    selection->choice.active_root = active ? active->toolkit.root : "";
    selection->choice.shell_hint = shell_hint(environment);
  }
  return {*selection, findings};
}

Fix fix_by_release(const Version& release, ToolkitQuery query, const Surroundings& where) {
  query.range = {};
  query.release = {{release.major()}};
  for (const auto& candidate : all_toolkits(where)) {
    if (is_usable(candidate.toolkit, query))
      return {"set " + query.env_setting + " to " + short_label(candidate.toolkit), {}};
  }
  query.release = release;
  return make_environment(query, where);
}

}  // namespace condacuda
