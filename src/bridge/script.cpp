#include "bridge/script.hpp"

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

Variables parse_question(std::string_view text) {
  Variables variables;
  for (const auto& line : lines_of(text))
    variables[before(line, "=")] = replace_all(after(line, "="), "\x1e", "\n");
  return variables;
}

}  // namespace condacuda
