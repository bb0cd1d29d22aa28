#pragma once

#include "steps/toolkit.hpp"
#include "text/json.hpp"

namespace condacuda {

/// Both a build folder's state and a saved plan hold one.
void to_json(Json& json, const EarlierChoice& choice);
void from_json(const Json& json, EarlierChoice& choice);

}  // namespace condacuda
