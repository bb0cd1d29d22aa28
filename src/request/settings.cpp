#include "request/settings.hpp"

#include "device/architectures.hpp"

namespace condacuda {

std::string Settings::label(const std::string& name) const {
  const std::string option = option_for_setting(name);
  return as_options_ && !option.empty() ? option : name;
}

std::size_t Settings::choice(const std::string& name, const Strings& choices,
                             const std::string& on) const {
  std::string value = upper(text(name));
  if (is_one_of(value, {"ON", "TRUE", "YES", "Y", "1"})) value = on;
  const auto found = std::find(choices.begin(), choices.end(), means_off(value) ? "OFF" : value);
  if (value.empty()) return 0;
  if (found == choices.end())
    throw invalid_setting(label(name), text(name), "one of " + join(choices, ", "));
  return static_cast<std::size_t>(found - choices.begin());
}

std::string option_for_setting(const std::string& setting) {
  static const Variables options{{"CondaCUDA_ENV", "--env"},
                                 {"CondaCUDA_USE_VERSION", "--cuda"},
                                 {"CondaCUDA_DEVICE_CHECK", "--device-check"},
                                 {"CondaCUDA_LAUNCHER", "--launcher"},
                                 {"CondaCUDA_TARGET_MACHINES", "--target-machines"},
                                 {"CondaCUDA_IGNORE", "--ignore"},
                                 {"CondaCUDA_COMPONENTS", "--with"},
                                 {"CondaCUDA_PYTHON", "--python"},
                                 {"CondaCUDA_PROVISION", "--provision"},
                                 {"CondaCUDA_LOCK_FILE", "--lock-file"},
                                 {"CondaCUDA_MIN_GPUS", "--min-gpus"},
                                 {"CondaCUDA_MIN_COMPUTE_CAPABILITY", "--min-compute-capability"},
                                 {"CondaCUDA_MIN_MEMORY", "--min-memory"}};
  return value_of(options, setting);
}

std::optional<Version> parse_release(const std::string& text) {
  std::string digits = lower(text);
  for (const std::string_view prefix : {"cuda", "cu", "-", "=", "v"}) {
    if (starts_with(digits, prefix)) digits.erase(0, prefix.size());
  }
  if (ends_with(digits, ".*") || ends_with(digits, ".x")) digits.resize(digits.size() - 2);
  // PyTorch's spelling.
  if (digits.size() == 3 && parse_int(digits) && starts_with(lower(text), "cu"))
    digits.insert(2, ".");
  const Version version = Version::parse(trim(digits)).release();
  return version.known() && version.major() < 100 ? std::optional(version) : std::nullopt;
}

std::optional<std::uint64_t> parse_memory(const std::string& text) {
  const std::string typed = lower(replace_all(text, " ", ""));
  const auto digits = std::min(typed.find_first_not_of("0123456789."), typed.size());
  const std::string unit = typed.substr(digits);
  const Version number = Version::parse(typed.substr(0, digits));
  if (!number.known() || number.parts.size() > 2) return std::nullopt;
  const std::map<std::string, double> units{{"", 0x1p30},   {"g", 0x1p30},   {"gib", 0x1p30},
                                            {"gi", 0x1p30}, {"gb", 1e9},     {"mi", 0x1p20},
                                            {"m", 0x1p20},  {"mib", 0x1p20}, {"mb", 1e6}};
  if (units.count(unit) == 0) return std::nullopt;
  return static_cast<std::uint64_t>(std::stod(typed.substr(0, digits)) * units.at(unit));
}

std::optional<int> parse_least_capability(const std::string& text) {
  const auto capability = parse_capability(text);
  return capability ? capability : parse_capability(text + ".0");
}

}  // namespace condacuda
