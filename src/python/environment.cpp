#include "python/environment.hpp"

namespace condacuda {

namespace {

void add_sites(const std::string& prefix, const std::string& version, Strings& sites) {
  for (const char* lib : {"/lib", "/lib64", "/local/lib"}) {
    for (const auto& folder : os::paths_in(prefix + lib, "python3" + version)) {
      for (const char* name : {"/site-packages", "/dist-packages"}) {
        if (os::is_folder(folder + name)) add_unique(sites, os::real_path(folder + name));
      }
    }
  }
}

}  // namespace

PythonEnvironment python_at(const std::string& path) {
  // A virtual environment's interpreter is a link to its base's, so links are followed only later.
  PythonEnvironment python{os::is_folder(path) ? path : os::parent(os::parent(path)), {}};
  const std::string settings = os::read_if_present(python.prefix + "/pyvenv.cfg");
  if (settings.empty() && !os::is_folder(path))
    python.prefix = os::parent(os::parent(os::real_path(path)));
  const std::string version =
      os::is_folder(path) ? "" : after(os::file_name(os::real_path(path)), "python3");
  add_sites(python.prefix, version, python.sites);
  if (contains(replace_all(lower(settings), " ", ""), "include-system-site-packages=true"))
    add_sites(os::parent(trim(before(after(after(settings, "home"), "="), "\n"))), version,
              python.sites);
  return python;
}

std::string site_of(const std::string& path) {
  for (const std::string name : {"/site-packages", "/dist-packages"}) {
    if (contains(path, name + "/")) return before(path, name + "/") + name;
  }
  return {};
}

Variables installed_distributions(const PythonEnvironment& python) {
  Variables versions;
  for (const auto& site : python.sites) {
    for (const auto& name : os::names_in(site)) {
      if (ends_with(name, ".dist-info"))
        versions.emplace(replace_all(lower(before(name, "-")), "_", "-"),
                         before(after(name, "-"), ".dist-info"));
    }
  }
  return versions;
}

Variables package_libraries(const Strings& sites) {
  Variables libraries;
  for (const auto& site : sites) {
    Strings packages = os::paths_in(site + "/nvidia");
    append(packages, {site + "/torch", site + "/cusparselt", site + "/cutensor"});
    for (const auto& package : packages) {
      for (const auto& path : os::paths_in(package + "/lib", "lib"))
        libraries.emplace(os::file_name(path), path);
    }
  }
  return libraries;
}

}  // namespace condacuda
