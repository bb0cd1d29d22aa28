// A library that calls another, the interpreter and the driver.

#include <string>

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage): these are others' names.
std::string greeting(const std::string& name);
extern "C" int PyErr_CheckSignals();
extern "C" int cuInit(unsigned flags);

bool greet() { return greeting("you").empty() && PyErr_CheckSignals() == cuInit(0); }
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
