#include "flow/plan.hpp"

namespace condacuda {

Architectures Plan::parsed_architectures() const {
  return architectures == Strings{"OFF"} ? Architectures()
                                         : parse_architectures(join(architectures, ";"), supported);
}

Variables Plan::changed_environment(Variables environment) const {
  return with_changes(std::move(environment), environment_changes);
}

Strings Plan::full_run_path() const {
  Strings folders = run_path;
  for (const auto& component : components) {
    for (const auto& folder : component.found ? component.run_path : Strings())
      add_unique(folders, folder);
  }
  return folders;
}

std::string Plan::c_compiler(const Variables& environment) const {
  const std::string named = value_of(changed_environment(environment), "CC");
  // What conda's activation set is only a default.
  return named.empty() || contains(named, "-conda") ? c_compiler_beside(cxx.path) : "";
}

}  // namespace condacuda
