#include "cmake/script.hpp"

#include "text/quoting.hpp"

namespace condacuda {

void Script::set(const std::string& name, const std::string& value) {
  text_ += "set(" + name + " " + cmake_quote(value) + ")\n";
}

void Script::set_cache(const std::string& name, const std::string& type, const std::string& value) {
  text_ += "set(" + name + " " + cmake_quote(value) + " CACHE " + type +
           " \"Set by CondaCUDA\" FORCE)\n";
}

void Script::set_environment(const std::string& name, const std::string& value) {
  text_ += value.empty() ? "unset(ENV{" + name + "})\n"
                         : "set(ENV{" + name + "} " + cmake_quote(value) + ")\n";
}

}  // namespace condacuda
