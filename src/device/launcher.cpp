#include "device/launcher.hpp"

#include "device/frames.hpp"
#include "os/process.hpp"
#include "text/quoting.hpp"

namespace condacuda {

Machines ask_nodes(const Strings& launcher, const std::string& probe, const std::string& kernel,
                   Variables environment) {
  for (const auto& name : rank_variables()) environment.erase(name);
  Strings arguments = launcher;
  append(arguments, {probe, "internal", "node"});
  if (!kernel.empty()) arguments.push_back(kernel);
  AnswerMerger merger;
  // A queue may take hours, so the clock starts when a node speaks.
  os::Child child({arguments, environment, os::Timeout::unlimited});
  const os::Outcome outcome = child.wait([&](std::string_view bytes) {
    const std::size_t heard = merger.nodes_heard();
    merger.feed(bytes);
    if (merger.nodes_heard() > heard) child.set_timeout(os::Timeout::nodes);
  });
  Machines machines = merger.finish();
  if (!outcome.ok() || merger.nodes_heard() == 0) {
    machines.launcher_failure = "`" + shell_join(launcher) + "` " + outcome.describe() +
                                (outcome.ok() ? " without running the check" : "") + "\n" +
                                join(merger.other_lines(), "\n");
  }
  return machines;
}

Strings describe_nodes(const Machines& machines) {
  constexpr std::size_t most_kinds = 6;
  Strings lines;
  for (const auto& group : machines.groups) {
    if (lines.size() == most_kinds) {
      lines.push_back("and " + count_of(machines.groups.size() - most_kinds, "more kind") +
                      " of node");
      break;
    }
    lines.push_back(join_some(group.names, 3) + ": " + group.machine.title());
  }
  return lines;
}

}  // namespace condacuda
