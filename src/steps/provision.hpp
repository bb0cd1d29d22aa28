#pragma once

#include "device/machine.hpp"
#include "report/finding.hpp"
#include "steps/toolkit.hpp"

namespace condacuda {

/// One more source of a toolkit: an environment that is made on demand.
struct ProvisionQuery {
  bool enabled = false;
  std::string lock_file;
  /// FETCHCONTENT_FULLY_DISCONNECTED.
  bool offline = false;
  /// The installed toolkit has been tried, and has no host compiler that works.
  bool passes_over_installed = false;
  os::Child::Listener say = [](std::string_view) {};
};

/// What the toolkit must offer, beside the release that the ToolkitQuery asks for.
struct ToolkitNeed {
  Strings components;
  /// A framework's release: its major is binding, and its minor preferred.
  Version framework;
  int newest_gcc = 0;
  /// Asked only if the release is left open.
  std::function<Machines()> machines = [] { return Machines(); };
};

/// choose_toolkit, with a framework's release, a lock file and provisioning taken into account.
Decision<Selection> obtain_toolkit(const ToolkitQuery& query, const ToolkitNeed& need,
                                   const ProvisionQuery& provision, const Surroundings& where);

}  // namespace condacuda
