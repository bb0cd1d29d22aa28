// A prebuilt library whose interface shows which std::string it uses.
#include <string>

// NOLINTNEXTLINE(misc-use-internal-linkage): it is the interface.
std::string greeting(const std::string& name) { return "hello " + name; }
