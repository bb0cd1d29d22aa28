#include <iostream>

#include "cli/commands.hpp"
#include "conda/store.hpp"

namespace condacuda {

namespace {

int run_remove(const Arguments& arguments) {
  const Surroundings where = arguments.request().where;
  for (const auto& typed : arguments.operands) {
    const std::string prefix = os::real_path(
        contains(typed, "/") ? where.path(typed) : where.data_folder + "/envs/" + trim(typed));
    remove_provisioned(prefix, where.data_folder);
    std::cout << "Removed " << prefix << "\n";
  }
  return 0;
}

}  // namespace

CommandSpec remove_command() {
  return {"remove", "Delete environments that were made on demand", "ENV...",
          {},       {"condacuda remove cuda-12.4-1f3a9c07"},        run_remove};
}

}  // namespace condacuda
