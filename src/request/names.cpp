#include "request/names.hpp"

namespace condacuda {

namespace {

std::string letters_of(const std::string& name) { return replace_all(upper(name), "_", ""); }

/// The one of `known` that the name was probably meant to be. Projects have variables of their own
/// with our prefix, so one that is far from all is no fault.
std::string nearest(const std::string& name, const Strings& known, bool may_be_part) {
  if (!starts_with(letters_of(name), "CONDACUDA")) return {};
  const std::string typed = after(letters_of(name), "CONDACUDA");
  if (std::string exact = upper(after(name, "_")); is_one_of(exact, known)) return exact;
  Strings spellings;
  for (const auto& setting : known) spellings.push_back(letters_of(setting));
  for (std::size_t slips = 0; slips <= std::min<std::size_t>(typed.size() / 3, 2); ++slips) {
    for (std::size_t i = 0; i < known.size(); ++i) {
      const auto [shorter, longer] = std::minmax({typed.size(), spellings[i].size()});
      if (longer - shorter <= slips && edit_distance(typed, spellings[i]) == slips) return known[i];
    }
  }
  for (const auto& setting : may_be_part&& typed.size() > 3 ? known : Strings()) {
    if (ends_with(letters_of(setting), typed)) return setting;
  }
  return {};
}

}  // namespace

const Strings& setting_names() {
  static const Strings names{"ENV",
                             "USE_VERSION",
                             "DEVICE_CHECK",
                             "LAUNCHER",
                             "TARGET_MACHINES",
                             "MIN_GPUS",
                             "MIN_COMPUTE_CAPABILITY",
                             "MIN_MEMORY",
                             "RPATH",
                             "ENABLE_LANGUAGE",
                             "IGNORE",
                             "CACHE_DIR",
                             "DATA_DIR",
                             "INSPECT",
                             "PYTHON",
                             "PROVISION",
                             "COMPONENTS",
                             "LOCK_FILE",
                             "PROBE_EXECUTABLE",
                             "CHAINLOAD_TOOLCHAIN_FILE"};
  return names;
}

void check_setting_names(const Settings& settings, const Variables& environment) {
  const Strings given = settings.words("_CondaCUDA_GIVEN_NAMES");
  for (const auto& name : settings.words("_CondaCUDA_NAMES")) {
    const bool is_given = is_one_of(name, given);
    const std::string meant = nearest(name, setting_names(), is_given);
    if (meant.empty() || name == "CondaCUDA_" + meant) continue;
    throw Stop(Code::invalid_setting, name + " is not a setting, and would have no effect",
               {"use CondaCUDA_" + meant +
                    (is_given ? "; `cmake -U " + name + "` takes it out of a build folder" : ""),
                {}});
  }
  Strings variables = setting_names();
  append(variables, {"TIME_LIMIT", "CACHE_LIMIT", "WHEEL_LIMIT"});
  for (const auto& [name, value] : environment) {
    const std::string meant = nearest(name, variables, true);
    // A script may pass its own variable on as the setting.
    if (meant.empty() || name == "CONDACUDA_" + meant || starts_with(name, "_") ||
        is_one_of(trim(value), {"", settings.text("CondaCUDA_" + meant)}))
      continue;
    throw Stop(Code::invalid_setting, name + " in the environment would have no effect",
               {"export CONDACUDA_" + meant + " in its place", {}});
  }
}

}  // namespace condacuda
