#include "checks/audit.hpp"

#include "checks/components.hpp"
#include "os/files.hpp"
#include "toolkit/origin.hpp"

namespace condacuda {
namespace {

std::string carrier_of(const std::string& path, const Variables& carriers) {
  const std::string real = os::real_path(path);
  for (const auto& [name, value] : carriers) {
    for (const auto& word : split(value, " :;,=\"'")) {
      if (!contains(word, "/")) continue;
      const std::string named = os::real_path(word.substr(word.find('/')));
      if (named == real || named == os::parent(real) || named == os::real_path(os::parent(path)))
        return name;
    }
  }
  return {};
}

}  // namespace

bool AuditScope::admits(const std::string& path) const {
  const std::string folder = os::real_path(os::parent(path));
  return is_of_release(path, toolkit) || any_in(components, [&](const Component& component) {
           return component.found && is_companion(component.name) &&
                  contains(os::file_name(path), component.name) &&
                  is_one_of(folder, {os::real_path(os::parent(component.header)),
                                     os::real_path(os::parent(component.libraries.at(0)))});
         });
}

std::vector<Resolved> cuda_files_in(const BuildTrace& trace) {
  std::vector<Resolved> files;
  for (const auto& path : trace.headers) {
    if (is_cuda_header(path)) files.push_back({"header", path});
  }
  for (const auto& path : trace.linked) {
    if (is_cuda_library(path)) files.push_back({"linked library", path});
  }
  return files;
}

std::vector<Resolved> cuda_files_in(const LoadResult& load) {
  std::vector<Resolved> files;
  for (const auto& [name, path] : load.libraries) {
    if (!path.empty() && is_cuda_library(name)) files.push_back({"loaded library", path});
  }
  return files;
}

Findings audit(const std::vector<Resolved>& files, const AuditScope& scope) {
  Strings strangers;
  Strings carriers;
  Strings lacking;
  for (const auto& [kind, path] : files) {
    if (scope.admits(path)) continue;
    if (strangers.size() < 3) add_unique(strangers, kind + ": " + os::absolute(path, "/", ""));
    add_unique(carriers, carrier_of(path, scope.carriers));
    const std::string name = os::file_name(path);
    const ComponentKind* part =
        kind_with_file(contains(name, ".so.") ? before(name, ".so.") + ".so" : name);
    if (part != nullptr && !locate_component(scope.toolkit, *part, {}).found)
      add_unique(lacking, part->name);
  }
  if (strangers.empty()) return {};
  const std::string chosen =
      scope.toolkit.title() + " (CUDA " + scope.toolkit.version.release().str() + ")";
  if (carriers.empty()) {
    return {{Code::mixed_toolkits, Severity::error,
             "CUDA files come from outside " + chosen + "\n" + join(strangers, "\n"),
             lacking.empty() ? Fix{"remove what names the other toolkit", {}}
                             : component_missing(lacking, scope.toolkit, scope.manager).fix}};
  }
  return {{Code::environment_leak,
           Severity::error,
           join(carriers, " and ") + " brings in CUDA files from outside " + chosen + "\n" +
               join(strangers, "\n"),
           {"take that path out of " + join(carriers, " and "), {}}}};
}

}  // namespace condacuda
