#pragma once

#include "plan/plan.hpp"

namespace condacuda {

/// Every check that a configure makes, then those of condacuda_check_abi on `libraries`.
Plan examine(const Request& request, const Strings& libraries = {});

/// Runs each fix that is a command and that the user `agrees` to, and examines again after each.
Plan repair(Request request, const Strings& libraries,
            const std::function<bool(const Finding&)>& agrees, const os::Child::Listener& say);

/// Like examine, but lists the GPUs even with no working toolkit, so as to give a machine file.
Plan query_gpus(const Request& request);

}  // namespace condacuda
