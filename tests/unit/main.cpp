#include <gtest/gtest.h>

#include "cli/commands.hpp"

int main(int argc, char** argv) {
  // The probe starts itself to ask the driver, and here that is this program.
  if (argc > 1 && std::string(argv[1]) == "internal")
    return condacuda::run_internal(condacuda::Strings(argv + 2, argv + argc));
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
