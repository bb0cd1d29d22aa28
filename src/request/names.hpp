#pragma once

#include "request/settings.hpp"

namespace condacuda {

/// The name of each setting, less its "CondaCUDA_".
const Strings& setting_names();

/// Throws Stop for a variable that is nearly a setting, which would otherwise do nothing.
void check_setting_names(const Settings& settings, const Variables& environment);

}  // namespace condacuda
