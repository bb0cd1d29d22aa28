#pragma once

#include "plan/plan.hpp"

namespace condacuda {

/// What may keep this command from building an extension, and no check of ours can rule out.
Strings torch_advice(const Strings& command, const Plan& plan);

}  // namespace condacuda
