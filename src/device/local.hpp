#pragma once

#include "device/machine.hpp"

/// Asks this machine. The driver is only ever touched in a child with a time limit.
namespace condacuda {

Machine inspect_this_machine(const Variables& environment);
/// Runs the deviceQuery kernel's program, and records its result for each of the machine's GPUs.
void run_kernel(const std::string& program, const Variables& environment, Machine& machine);
/// Records the results in that program's output; false if some GPU has none.
bool read_kernel_output(std::string_view output, Machine& machine);

/// What `condacuda internal driver` prints for inspect_this_machine.
std::string driver_answer(const Variables& environment);

}  // namespace condacuda
