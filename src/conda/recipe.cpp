#include "conda/recipe.hpp"

#include "os/files.hpp"
#include "os/process.hpp"
#include "text/json.hpp"
#include "toolkit/components.hpp"

namespace condacuda {

std::string release_spec(const Version& release, const Survey& machines) {
  if (release.known()) return "cuda-version=" + release.str();
  Version bound;
  const auto lower_to = [&](const Version& limit) {
    bound = bound.known() ? std::min(bound, limit) : limit;
  };
  for (const auto& group : machines.groups) {
    const Version& driver = group.machine.cuda_version;
    if (driver.known()) lower_to({{driver.major(), driver.minor() + 1}});
  }
  // CUDA 13 dropped every GPU before Turing.
  if (any_in(machines.capabilities(), [](int capability) { return capability < 75; }))
    lower_to({{13}});
  return "cuda-version>=12" + (bound.known() ? ",<" + bound.str() : "");
}

Strings environment_specs(const std::string& release, const Strings& components) {
  Strings specs{release, "cuda-nvcc", "cuda-cudart-dev"};
  for (const auto& name : components) {
    const ComponentKind& kind = component_kind(name);
    add_unique(specs, kind.package);
    if (ends_with(kind.package, "-static") && !kind.header.empty())
      add_unique(specs, replace_all(kind.package, "-static", "-dev"));
  }
  return specs;
}

std::string named_environments_folder(const PackageManager& manager, const Variables& environment) {
  const std::string output =
      os::run_tool({manager.program, "info", "--json"}, environment, os::Patience::driver).output;
  const auto start = std::min(output.find('{'), output.size());
  const Json info = parse_json(output.substr(start, output.rfind('}') - start + 1));
  for (const auto& folder : info.value("envs_dirs", info.value("envs directories", Strings()))) {
    std::string existing = folder;
    while (!os::exists(existing) && existing.size() > 1) existing = os::parent(existing);
    if (os::is_writable(existing)) return folder;
  }
  return value_of(environment, "HOME") + "/.conda/envs";
}

bool starts_solver_error(const std::string& line) {
  return starts_with(line, "error ") || starts_with(line, "critical ") ||
         ends_with(before(line, ":"), "Error");
}

Strings solver_reason(const Strings& account) {
  constexpr std::size_t most_lines = 4;
  Strings reason;
  for (const auto& line : account) {
    const bool names_cause = any_in(Strings{"does not exist", "nothing provides", "not installable",
                                            "conflicts with", "not available", "- cuda"},
                                    [&](const std::string& mark) { return contains(line, mark); });
    if (names_cause && reason.size() < most_lines)
      add_unique(
          reason,
          line.substr(
              std::min(line.find_first_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"),
                       line.size()),
              200));
  }
  if (!reason.empty()) return reason;
  reason = account;
  reason.resize(std::min(reason.size(), most_lines));
  return reason;
}

}  // namespace condacuda
