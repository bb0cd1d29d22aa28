#include "steps/provision.hpp"

#include <stdexcept>

#include "conda/lock_file.hpp"
#include "conda/store.hpp"
#include "os/files.hpp"
#include "text/quoting.hpp"
#include "toolkit/components.hpp"
#include "toolkit/recipe.hpp"

namespace condacuda {

namespace {

class ToolkitSource {
 public:
  ToolkitSource(const ToolkitQuery& query, const ToolkitNeed& need, const ProvisionQuery& provision,
                const Surroundings& where)
      : query_(query), need_(need), provision_(provision), where_(where) {}

  Decision<Selection> obtain() const {
    const bool is_locked = !provision_.lock_file.empty();
    const auto lock =
        is_locked && os::exists(provision_.lock_file) ? std::optional(read_lock()) : std::nullopt;
    const bool is_bound = !query_.bindings.empty() || !query_.enabled_nvcc.empty();
    const auto unbound = [&] { return lock ? locked(*lock) : unlocked(); };
    Decision<Selection> chosen = is_bound ? choose_toolkit(query_, where_) : unbound();
    const Toolkit& toolkit = chosen.value.toolkit;
    if (is_locked && (lock ? !lock->describes(toolkit.root) : !toolkit.is_conda())) {
      throw Stop(Code::toolkit_conflict,
                 toolkit.title() +
                     (lock ? " does not have just the packages of "
                           : " has no conda packages to write to ") +
                     provision_.lock_file,
                 {"name no toolkit and set CondaCUDA_PROVISION=ON, or drop the lock file", {}});
    }
    if (is_locked && !lock) write_lock(toolkit.root);
    return chosen;
  }

 private:
  Version release() const { return query_.release.known() ? query_.release : need_.framework; }

  bool accepts(const Version& version) const {
    return query_.accepts(version) &&
           (!need_.framework.known() || version.major() == need_.framework.major());
  }

  bool fits(const Toolkit& toolkit) const {
    return accepts(toolkit.version) && (!toolkit.nvcc.empty() || !query_.needs_nvcc) &&
           toolkit.has_headers() && !any_in(need_.components, [&](const std::string& name) {
             return name == "mpi" ? os::find_in(toolkit.prefixes, "bin/mpicxx").empty() &&
                                        os::find_program("mpicxx", where_.environment).empty()
                                  : !locate_component(toolkit, component_kind(name), {}).found;
           });
  }

  Decision<Selection> named(const std::string& prefix, const std::string& reason) const {
    ToolkitQuery query = query_;
    query.bindings = {{reason, prefix}};
    return choose_toolkit(query, where_);
  }

  /// The usual choice, with the framework's release where the user left that open.
  std::optional<Decision<Selection>> usual() const {
    std::vector<Version> releases{query_.release};
    if (!query_.release.known() && need_.framework.known() && query_.earlier.root.empty())
      releases = {need_.framework, {{need_.framework.major()}}};
    for (const auto& wanted : releases) {
      ToolkitQuery query = query_;
      query.release = wanted;
      try {
        return choose_toolkit(query, where_);
      } catch (const Stop& stop) {
        if (!is_in(stop.finding.code,
                   {Code::toolkit_not_found, Code::toolkit_version, Code::toolkit_ambiguous}))
          throw;
      }
    }
    return std::nullopt;
  }

  Decision<Selection> unlocked() const {
    const auto first = provision_.passes_over_installed ? std::nullopt : usual();
    if (!provision_.enabled) return first ? *first : choose_toolkit(query_, where_);
    // A lock file is to list what the build needs, and not all that some environment has gathered.
    const auto may_serve = [&](const Toolkit& toolkit) {
      const bool only_ours = provision_.passes_over_installed || !provision_.lock_file.empty();
      return fits(toolkit) && (!only_ours || is_provisioned(toolkit.root));
    };
    if (first && may_serve(first->value.toolkit)) return *first;
    const Machines machines = release().known() ? Machines() : need_.machines();
    const Version bound = release_bound(machines, query_.range);
    for (const auto& [toolkit, source] : all_toolkits(where_)) {
      if (may_serve(toolkit) && (!bound.known() || toolkit.version < bound))
        return named(toolkit.root, is_provisioned(toolkit.root) ? "provisioning" : source);
    }
    Strings components = need_.components;
    std::sort(components.begin(), components.end());
    Strings specs = environment_specs(release_spec(release(), machines, query_.range), components);
    if (need_.newest_gcc > 0)
      specs.push_back("gxx_" + where_.target.conda_platform() + "<" +
                      std::to_string(need_.newest_gcc + 1));
    return made({name_for(release(), join(specs, " ")), specs, ""});
  }

  Decision<Selection> locked(const LockFile& lock) const {
    for (const auto& candidate : all_toolkits(where_)) {
      if (lock.describes(candidate.toolkit.root))
        return named(candidate.toolkit.root, "the lock file");
    }
    if (!provision_.enabled)
      throw Stop(Code::toolkit_not_found,
                 "no environment has just the packages of " + provision_.lock_file,
                 {"have one made, with CondaCUDA_PROVISION=ON or --provision", {}});
    return made({name_for(release_of(lock), lock.text()), {}, lock.text()});
  }

  std::string name_for(const Version& release, const std::string& contents) const {
    return "cuda-" + (release.known() ? release.str() + "-" : "") +
           digest(where_.target.conda_platform() + contents).substr(0, 8);
  }

  Decision<Selection> made(const Order& order) const {
    if (where_.target.is_cross())
      throw Stop(Code::unsupported_platform,
                 "an environment for a cross build cannot be made on demand",
                 {"make one by hand, and name it with " + query_.env_setting, {}});
    if (provision_.offline)
      throw Stop(Code::create_failed,
                 "no toolkit here fits, and FETCHCONTENT_FULLY_DISCONNECTED forbids a download",
                 {"configure once without it", {}});
    return named(provide_environment(order, where_.data_folder, where_.environment, provision_.say),
                 "provisioning");
  }

  static Version release_of(const LockFile& lock) {
    return Version::parse_prefix(
               find_package(lock.packages, "cuda-version").value_or(Package()).version)
        .release();
  }

  /// Why it cannot serve this request, if so.
  std::string misfit(const LockFile& lock) const {
    const std::string platform = where_.target.conda_platform();
    if (lock.platforms != Strings{platform})
      return "it is for " + join(lock.platforms, " and ") + ", and this build is for " + platform;
    if (!release_of(lock).known() || !accepts(release_of(lock)))
      return "it has CUDA " + release_of(lock).str() + ", and " +
             (query_.wanted().empty() ? release().str() : query_.wanted()) + " was asked for";
    for (const auto& name : need_.components) {
      for (const auto& package : packages_for(component_kind(name), release_of(lock))) {
        if (!find_package(lock.packages, package)) return "it lacks " + package;
      }
    }
    return {};
  }

  LockFile read_lock() const {
    std::string fault;
    try {
      LockFile lock = LockFile::parse(os::read_file(provision_.lock_file));
      fault = misfit(lock);
      if (fault.empty()) return lock;
    } catch (const std::runtime_error& error) {
      fault = error.what();
    }
    Strings renew{"condacuda", "doctor", "--provision", "--lock-file", provision_.lock_file};
    if (release().known()) append(renew, {"--cuda", release().str()});
    if (!need_.components.empty()) append(renew, {"--with", join(need_.components, ",")});
    throw Stop(Code::create_failed,
               "the lock file " + provision_.lock_file + " does not fit\n" + fault,
               {"rm " + shell_quote(provision_.lock_file) + " && " + shell_join(renew), {}});
  }

  void write_lock(const std::string& prefix) const {
    try {
      os::write_file(provision_.lock_file, LockFile::of(prefix).text());
    } catch (const std::exception& error) {
      throw Stop(Code::create_failed, "the lock file was not written\n" + std::string(error.what()),
                 {"name a file that you can write", {}});
    }
  }

  const ToolkitQuery& query_;
  const ToolkitNeed& need_;
  const ProvisionQuery& provision_;
  const Surroundings& where_;
};

}  // namespace

Decision<Selection> obtain_toolkit(const ToolkitQuery& query, const ToolkitNeed& need,
                                   const ProvisionQuery& provision, const Surroundings& where) {
  return ToolkitSource(query, need, provision, where).obtain();
}

}  // namespace condacuda
