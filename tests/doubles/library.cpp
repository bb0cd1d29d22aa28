// A prebuilt library whose interface shows which std::string it uses.
#include <string>

std::string greeting(const std::string& name) { return "hello " + name; }
