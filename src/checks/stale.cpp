#include "checks/stale.hpp"

namespace condacuda {

Findings check_stale(const BuildState& earlier, const BuildState& now,
                     const Strings& fresh_command) {
  if (earlier.choice.root.empty()) return {};
  Strings changes;
  if (earlier.choice.root != now.choice.root) {
    changes = {"it was configured with " + earlier.choice.root,
               now.choice.reason + " now gives " + now.choice.root};
  } else {
    if (!now.host.empty() && !earlier.host.empty() && earlier.host != now.host)
      changes.push_back("the host compiler was " + earlier.host + ", and is now " + now.host);
    for (const auto& [name, version] : earlier.versions) {
      const std::string current = value_of(now.versions, name);
      if (!current.empty() && current != version && changes.size() < 3)
        changes.push_back(name + " was " + version + ", and is now " + current);
    }
  }
  if (changes.empty()) return {};
  return {{Code::stale_build,
           Severity::error,
           "this build folder belongs to another CUDA toolchain\n" + join(changes, "\n") +
               "\nthe fix forgets the cache, so add any other -D options that you gave",
           {"configure afresh, or use another build folder", fresh_command}}};
}

}  // namespace condacuda
