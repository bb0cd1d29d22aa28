#include "toolkit/selection.hpp"

#include "conda/environments.hpp"
#include "conda/manager.hpp"
#include "os/files.hpp"
#include "toolkit/recipe.hpp"

namespace condacuda {
namespace {

std::string short_label(const Toolkit& toolkit) {
  return toolkit.root + " (" + toolkit.version.release().str() + ")";
}

bool is_usable(const Toolkit& toolkit, const ToolkitWish& wish) {
  return wish.accepts(toolkit.version) &&
         (wish.needs_nvcc ? !toolkit.nvcc.empty() : toolkit.has_headers());
}

Fix make_environment(const ToolkitWish& wish, const Surroundings& where) {
  Version release = wish.release.known() ? wish.release : wish.range.least;
  if (!wish.release.known() && wish.accepts({{12, 9}})) release = {{12, 9}};
  const std::string prefix = where.path("~/.conda/envs/cuda-" + release.str());
  const auto manager = PackageManager::detect("", where.environment);
  if (os::exists(prefix))
    return {"make an environment with `condacuda create --cuda " + release.str() + " --env NAME`",
            {}};
  return {"make an environment, and name it with " + wish.env_setting,
          manager.create_command(prefix, environment_specs(release_spec(release, {}), {})), prefix};
}

/// Ends a failed search with what does exist, and the way to one that would do.
Stop not_found(Code code, const std::string& message, const ToolkitWish& wish,
               const Surroundings& where) {
  Strings labels;
  std::string usable;
  for (const auto& candidate : all_toolkits(where)) {
    labels.push_back(short_label(candidate.toolkit));
    if (usable.empty() && is_usable(candidate.toolkit, wish)) usable = candidate.toolkit.root;
  }
  const std::string found = labels.empty() ? "" : "\ntoolkits here: " + join_some(labels, 8);
  if (!usable.empty())
    return {code,
            message + found,
            {"set " + wish.env_setting + " to one of them, such as " + usable, {}}};
  return {code,
          message + found + "\nafter the fix, name the new environment with " + wish.env_setting,
          make_environment(wish, where)};
}

std::string environment_named(const Binding& binding, const ToolkitWish& wish,
                              const Surroundings& where) {
  Strings names;
  Strings matches;
  for (const auto& [name, prefix] : known_environments(where.environment, where.project)) {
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
                  wish, where);
}

Toolkit bound_toolkit(const Binding& binding, const ToolkitWish& wish, const Surroundings& where) {
  std::string path = where.path(binding.value);
  if (!contains("/~", binding.value.substr(0, 1)) && binding.value == wish.earlier.binding) {
    // A name or a relative path may mean something else in the shell that reruns the configure.
    path = wish.earlier.root;
  } else if (!contains(binding.value, "/") && binding.value != "~") {
    const std::string program = os::find_program(binding.value, where.environment);
    if (!program.empty()) path = program;
    if (binding.takes_names) path = environment_named(binding, wish, where);
  }
  if (auto toolkit = toolkit_at(path, where.environment, where.processor)) return *toolkit;
  throw not_found(Code::toolkit_not_found,
                  binding.setting + " is " + path + ", which " +
                      (os::exists(path) ? "holds no CUDA toolkit" : "does not exist"),
                  wish, where);
}

/// The toolkit that the bindings agree on. Any -D beats the environment.
std::optional<Selection> select_bound(const ToolkitWish& wish, const Surroundings& where) {
  std::vector<Binding> bindings = wish.bindings;
  std::stable_partition(bindings.begin(), bindings.end(),
                        [](const Binding& binding) { return !binding.from_environment; });
  if (bindings.empty()) return std::nullopt;
  const Binding& first = bindings.front();
  Selection selection{
      bound_toolkit(first, wish, where), {"", first.setting, first.value, "", ""}, {}, {}};
  // A second call in one configure sees the variables that the first one set.
  if (!first.takes_names && selection.toolkit.root == wish.earlier.root)
    selection.choice = wish.earlier;
  for (const auto& other : bindings) {
    if (&other == &first || other.from_environment) continue;
    const Toolkit toolkit = bound_toolkit(other, wish, where);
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

Selection select_enabled(const ToolkitWish& wish, const Surroundings& where,
                         const std::optional<Selection>& bound,
                         const std::optional<Candidate>& active) {
  const Toolkit enabled = bound_toolkit({"CMAKE_CUDA_COMPILER", wish.enabled_nvcc}, wish, where);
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
  if (enabled.version.known() && !enabled.version.within(wish.release))
    throw Stop(Code::toolkit_conflict, fact + "\nCUDA " + wish.release.str() + " was asked for",
               fix);
  if (bound) return *bound;
  // CMake found this compiler by itself, so an active environment still has its say.
  const bool other_is_active =
      !wish.enabled_by_name && active && active->toolkit.has_headers() &&
      wish.accepts(active->toolkit.version) &&
      !is_one_of(active->toolkit.root, {enabled.root, wish.earlier.active_root});
  if (!other_is_active)
    return {enabled,
            wish.earlier.root == enabled.root
                ? wish.earlier
                : EarlierChoice{"", "the project's CUDA compiler", "", "", ""},
            {},
            {}};
  // Choosing it leads to the finding that fits: nvcc-missing, or stale-build.
  if (active->toolkit.nvcc.empty() || !wish.earlier.root.empty())
    return {active->toolkit, {"", active->source, "", "", ""}, {}, {}};
  throw Stop(Code::toolkit_conflict,
             fact + "\n" + active->source + " is " + short_label(active->toolkit), fix);
}

/// What says which toolkit the shell is set up for, short of a conda environment.
std::string shell_hint(const Variables& environment) {
  const std::string home = value_of(environment, "CUDA_HOME");
  return home.empty() ? os::find_program("nvcc", environment) : home;
}

/// A build folder keeps its toolkit, unless the user has since activated another.
std::optional<Selection> select_earlier(const ToolkitWish& wish, const Surroundings& where,
                                        const std::optional<Candidate>& active) {
  const EarlierChoice& earlier = wish.earlier;
  if (earlier.root.empty()) return std::nullopt;
  if (active && is_usable(active->toolkit, wish) &&
      !is_one_of(active->toolkit.root, {earlier.root, earlier.active_root}))
    return std::nullopt;
  const auto toolkit = toolkit_at(earlier.root, where.environment, where.processor);
  if (!toolkit || !wish.accepts(toolkit->version)) return std::nullopt;
  Selection selection{*toolkit, earlier, {}, {}};
  const std::string hint = shell_hint(where.environment);
  if (toolkit->is_conda() || hint == earlier.shell_hint) return selection;
  const auto offered = toolkit_at(hint, where.environment, where.processor);
  if (offered && offered->root != toolkit->root) {
    selection.findings.push_back({Code::stale_build,
                                  Severity::warning,
                                  "this build folder keeps " + short_label(*toolkit) +
                                      "\nthe shell now points at " + short_label(*offered),
                                  {"use a fresh build folder to switch", {}}});
  }
  return selection;
}

Selection select_unbound(const ToolkitWish& wish, const Surroundings& where,
                         const std::optional<Candidate>& active) {
  Strings passed_over;
  const auto chosen = [&](const Candidate& candidate) {
    return Selection{candidate.toolkit, {"", candidate.source, "", "", ""}, passed_over, {}};
  };
  // An environment with CUDA's headers was meant for building, even if it lacks nvcc.
  if (active && wish.accepts(active->toolkit.version) &&
      (active->toolkit.has_headers() || !active->toolkit.nvcc.empty()))
    return chosen(*active);
  if (active)
    passed_over.push_back(short_label(active->toolkit) + (wish.accepts(active->toolkit.version)
                                                              ? ", which has only the runtime"
                                                              : ""));
  for (const auto& candidate : ambient_toolkits(where)) {
    if (is_usable(candidate.toolkit, wish)) return chosen(candidate);
    add_unique(passed_over, short_label(candidate.toolkit));
  }
  if (wish.release.known()) {
    std::vector<Candidate> matches;
    Strings labels;
    for (const auto& candidate : environment_toolkits(where)) {
      if (!is_usable(candidate.toolkit, wish)) continue;
      matches.push_back(candidate);
      labels.push_back(short_label(candidate.toolkit));
    }
    if (matches.size() == 1) return chosen(matches.front());
    if (!matches.empty()) {
      throw Stop(Code::toolkit_ambiguous,
                 "several environments hold CUDA " + wish.wanted() + "\n" + join_some(labels, 8),
                 {"name one with " + wish.env_setting + ", or activate it", {}});
    }
  }
  const bool wrong_version = !passed_over.empty() && !wish.wanted().empty();
  throw not_found(wrong_version ? Code::toolkit_version : Code::toolkit_not_found,
                  "found no CUDA toolkit" +
                      (wish.wanted().empty() ? "" : " of release " + wish.wanted()) +
                      "\nlooked in the active environment, CUDA_HOME, CUDA_PATH, PATH, "
                      "/usr/local/cuda*, /opt/cuda and /opt/nvidia/hpc_sdk",
                  wish, where);
}

}  // namespace

bool ToolkitWish::accepts(const Version& version) const {
  return !version.known() || (range.accepts(version) && version.within(release));
}

std::string ToolkitWish::wanted() const {
  if (!release.known()) return range.str();
  return release.str() +
         (range.accepts(release) ? "" : " (and the project needs " + range.str() + ")");
}

void require_version(const Toolkit& toolkit, const ToolkitWish& wish, const Surroundings& where) {
  if (wish.accepts(toolkit.version)) return;
  throw not_found(Code::toolkit_version,
                  toolkit.title() + " is CUDA " + toolkit.version.str() + ", but " + wish.wanted() +
                      " was asked for",
                  wish, where);
}

Selection select_toolkit(const ToolkitWish& wish, const Surroundings& where) {
  const auto active = active_toolkit(where);
  auto selection = select_bound(wish, where);
  if (!wish.enabled_nvcc.empty()) selection = select_enabled(wish, where, selection, active);
  if (!selection) selection = select_earlier(wish, where, active);
  if (!selection) selection = select_unbound(wish, where, active);
  Toolkit& toolkit = selection->toolkit;
  require_version(toolkit, wish, where);
  const Variables& environment = where.environment;
  if (in_conda_build(environment) &&
      toolkit.root == os::real_path(value_of(environment, "BUILD_PREFIX"))) {
    add_host_prefix(toolkit, value_of(environment, "PREFIX"), where.processor);
  }
  if (selection->choice.root.empty()) {
    selection->choice.root = toolkit.root;
    selection->choice.active_root = active ? active->toolkit.root : "";
    selection->choice.shell_hint = shell_hint(environment);
  }
  return *selection;
}

}  // namespace condacuda
