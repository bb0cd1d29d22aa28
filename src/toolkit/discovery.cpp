#include "toolkit/discovery.hpp"

#include <set>

#include "conda/environments.hpp"
#include "conda/making.hpp"
#include "conda/store.hpp"
#include "os/files.hpp"
#include "os/system.hpp"

namespace condacuda {
namespace {

class Collector {
 public:
  explicit Collector(const Surroundings& where) : where_(where) {}

  void look(const std::string& path, const std::string& source) {
    if (path.empty()) return;
    if (auto toolkit = toolkit_at(where_.path(path), where_.environment, where_.target))
      add({std::move(*toolkit), source});
  }

  void add(Candidate candidate) {
    if (roots_.insert(candidate.toolkit.root).second) found_.push_back(std::move(candidate));
  }

  std::vector<Candidate> take() { return std::move(found_); }

 private:
  const Surroundings& where_;
  std::set<std::string> roots_;
  std::vector<Candidate> found_;
};

Strings newest_first(const std::string& folder, const std::string& prefix) {
  Strings paths = os::paths_in(folder, prefix);
  const auto version = [&](const std::string& path) {
    return Version::parse_prefix(os::file_name(path).substr(prefix.size()));
  };
  std::stable_sort(paths.begin(), paths.end(), [&](const std::string& a, const std::string& b) {
    return version(b) < version(a);
  });
  return paths;
}

}  // namespace

std::string Surroundings::path(const std::string& typed) const {
  return os::absolute(typed, working_folder, value_of(environment, "HOME"));
}

std::string Surroundings::input(const std::string& typed) const {
  return typed == "-" ? "/dev/stdin" : path(typed);
}

Strings Surroundings::inputs(const std::string& list) const {
  Strings files;
  for (const auto& piece : split(list, ";")) {
    // Tidying "a,../../b" would swallow the comma, and give a file that exists.
    const bool is_one = contains(path(piece), ",") && os::exists(path(piece));
    for (const auto& typed :
         is_one && !contains(piece, ",..") ? Strings{piece} : split(piece, ",")) {
      const std::string in_project = os::absolute(typed, project, variable("HOME"));
      files.push_back(!os::exists(input(typed)) && os::exists(in_project) ? in_project
                                                                          : input(typed));
    }
  }
  return files;
}

Surroundings surroundings_here(Variables environment) {
  Surroundings where{std::move(environment), os::working_folder()};
  // PWD keeps the links that the user came through. A script that changes folder leaves it stale.
  if (starts_with(where.variable("PWD"), "/") &&
      os::real_path(where.variable("PWD")) == where.working_folder)
    where.working_folder = where.variable("PWD");
  where.project = where.working_folder;
  where.target = Target::named();
  return where;
}

std::optional<Candidate> active_toolkit(const Surroundings& where) {
  const Variables& environment = where.environment;
  Collector collector(where);
  const bool package_build = in_conda_build(environment);
  if (package_build) {
    for (const char* name : {"BUILD_PREFIX", "PREFIX"})
      collector.look(value_of(environment, name), "the conda package build");
  } else {
    collector.look(active_environment(environment), "the active environment");
    collector.look(value_of(environment, "VIRTUAL_ENV"), "the active Python environment");
  }
  const auto found = collector.take();
  if (found.empty()) return std::nullopt;
  return found.front();
}

std::vector<Candidate> system_toolkits(const Surroundings& where) {
  Collector collector(where);
  const std::string& top = where.system_root;
  Strings usual{top + "/usr/local/cuda", top + "/opt/cuda", top + "/usr/bin/nvcc"};
  append(usual, newest_first(top + "/usr/local", "cuda-"));
  for (const auto& sdk :
       newest_first(top + "/opt/nvidia/hpc_sdk/Linux_" + where.target.processor, ""))
    append(usual, newest_first(sdk + "/cuda", "1"));
  for (const auto& path : usual) collector.look(path, "the system's usual places");
  return collector.take();
}

std::vector<Candidate> ambient_toolkits(const Surroundings& where) {
  Collector collector(where);
  for (const char* name : {"CUDA_HOME", "CUDA_PATH"}) {
    for (const auto& path : split(value_of(where.environment, name), ":;"))
      collector.look(path, name);
  }
  for (const auto& folder : split(value_of(where.environment, "PATH"), ":"))
    collector.look(folder + "/nvcc", "nvcc on PATH");
  for (auto& candidate : system_toolkits(where)) collector.add(std::move(candidate));
  return collector.take();
}

std::vector<Candidate> environment_toolkits(const Surroundings& where) {
  Collector collector(where);
  for (const auto& [name, prefix] :
       known_environments(where.environment, where.project, where.system_root))
    if (!is_provisioned(prefix) && unfinished_specs(prefix).empty())
      collector.look(prefix, "environment " + name);
  return collector.take();
}

std::vector<Candidate> all_toolkits(const Surroundings& where) {
  Collector collector(where);
  if (auto active = active_toolkit(where)) collector.add(std::move(*active));
  for (auto& candidate : ambient_toolkits(where)) collector.add(std::move(candidate));
  for (auto& candidate : environment_toolkits(where)) collector.add(std::move(candidate));
  for (const auto& prefix : provisioned_environments(where.data_folder))
    collector.look(prefix, "made on demand");
  return collector.take();
}

}  // namespace condacuda
