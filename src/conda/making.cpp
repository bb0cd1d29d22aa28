#include "conda/making.hpp"

#include "conda/packages.hpp"
#include "conda/solver.hpp"
#include "os/files.hpp"
#include "text/json.hpp"
#include "text/quoting.hpp"

namespace condacuda {

namespace {

constexpr const char* unfinished_mark = "/conda-meta/condacuda-unfinished";

/// Shows the tool's progress, and keeps its account of a failure for the finding.
void run_solver(const Strings& command, const Strings& specs, const Variables& environment,
                const os::Child::Listener& say) {
  say(shell_join(command) + "\n");
  std::string pending;
  Strings account;
  const os::Outcome outcome =
      os::Child({command, environment, os::Timeout::unlimited}).wait([&](std::string_view bytes) {
        for (pending += bytes; contains(pending, "\n"); pending = after(pending, "\n")) {
          const std::string line = without_credentials(before(pending, "\n"));
          if (account.empty() && !starts_solver_error(line)) {
            say(line + "\n");
          } else if (!trim(line).empty()) {
            account.push_back(trim(line));
          }
        }
      });
  if (outcome.ok()) return;
  const std::string tool = os::file_name(command.front());
  Strings lacking = specs_not_on_offer(account, specs);
  // The pin is in every conflict, so it is to blame only if nothing else is.
  if (lacking.size() > 1 && lacking.front() == specs.front()) lacking.erase(lacking.begin());
  if (lacking.empty()) {
    throw Stop(Code::create_failed,
               tool + " " + outcome.describe() + "\n" + join(solver_reason(account), "\n"),
               {"cure that, and run this again", {}});
  }
  throw Stop(Code::create_failed,
             "conda-forge does not offer " + join(lacking, ", ") +
                 (lacking.front() == specs.front() ? "" : " for " + specs.front()),
             {"see the releases on offer with `" + tool + " search -c conda-forge " +
                  split(lacking.front(), "=<>").at(0) + "`",
              {}});
}

}  // namespace

void fill_environment(PackageManager manager, const std::string& prefix, const Strings& specs,
                      const Variables& environment, const os::Child::Listener& say) {
  os::make_folder(prefix + "/conda-meta");
  const os::FileLock lock(prefix + unfinished_mark, false);
  if (lock.is_taken())
    throw Stop(Code::create_failed, prefix + " is being made by another process",
               {"wait for it", {}});
  if (unfinished_specs(prefix).empty())
    os::append_to_file(prefix + unfinished_mark, join(specs, "\n") + "\n");
  // A killed tool may leave half a record, which would stop it from then on.
  for (const auto& package : installed_packages(prefix)) {
    if (!Json::accept(os::read_if_present(package.record))) os::remove_file(package.record);
  }
  // The tools' own `create` would first delete the folder, and the mark with it.
  os::append_to_file(prefix + "/conda-meta/history", "");
  manager.prefix = prefix;
  Strings arguments{"--override-channels"};
  append(arguments, specs);
  run_solver(manager.install(arguments).command, specs, environment, say);
  os::remove_file(prefix + unfinished_mark);
}

Strings unfinished_specs(const std::string& prefix) {
  return lines_of(os::read_if_present(prefix + unfinished_mark));
}

}  // namespace condacuda
