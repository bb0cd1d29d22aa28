#pragma once

#include <stdexcept>

#include "request/request.hpp"

namespace condacuda {

struct Option {
  std::string name;
  /// What its value is called in the help; empty for a switch.
  std::string value;
  std::string help;
};

/// A command line, parsed. An option given twice has its values joined as a CMake list.
struct Arguments {
  Variables options;
  Strings operands;
  Variables environment;

  bool has(const std::string& name) const { return options.count(name) != 0; }
  std::string value(const std::string& name) const { return value_of(options, name); }
  /// Each setting comes from its option, or else from its CONDACUDA_ variable.
  Request request(Caller caller = Caller::command) const;
  bool colour() const;
};

struct CommandSpec {
  std::string name;
  std::string summary;
  /// How the operands appear in the help; empty if it takes none.
  std::string operands;
  std::vector<Option> options;
  Strings examples;
  int (*run)(const Arguments&);
};

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws UsageError.
Arguments parse_arguments(const CommandSpec& command, const Strings& typed);
std::string help_text(const CommandSpec& command);

/// --env and --cuda.
std::vector<Option> toolkit_options();
/// Those, and the options for all the other settings.
std::vector<Option> check_options();
Option json_option();

void print_progress(std::string_view text);

/// Some of check_options.
std::vector<Option> options_named(const Strings& names);

}  // namespace condacuda
