#pragma once

#include "os/process.hpp"

namespace condacuda::os {

/// Runs a command as if it had taken our place: it has our terminal, and gets our signals.
Outcome run_in_foreground(const Command& command);

}  // namespace condacuda::os
