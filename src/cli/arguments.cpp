#include "cli/arguments.hpp"

// std::regex would double the time that this file takes to compile. cxxopts' own parser takes
// values as they are.
#define CXXOPTS_NO_REGEX
#include <cxxopts.hpp>
#include <iostream>

#include "os/system.hpp"
#include "request/names.hpp"
#include "request/settings.hpp"

namespace condacuda {
namespace {

cxxopts::Options make_parser(const CommandSpec& command) {
  cxxopts::Options parser("condacuda " + command.name, command.summary + "\n");
  parser.custom_help(trim("[options] " + command.operands)).set_width(100);
  for (const auto& option : command.options) {
    if (option.value.empty()) {
      parser.add_options()(option.name, option.help);
    } else {
      parser.add_options()(option.name, option.help, cxxopts::value<std::string>(), option.value);
    }
  }
  parser.add_options()("h,help", "Show this help");
  return parser;
}

/// A command to run begins at the first operand, so the options after that are its own.
Strings with_end_of_options(const CommandSpec& command, Strings words) {
  for (auto word = words.begin();
       starts_with(command.operands, "--") && word != words.end() && *word != "--"; ++word) {
    if (!starts_with(*word, "-")) {
      words.insert(word, "--");
      break;
    }
    const bool takes_value = any_in(command.options, [&](const Option& option) {
      return *word == "--" + option.name && !option.value.empty();
    });
    if (takes_value && word + 1 != words.end()) ++word;
  }
  return words;
}

// It comes from a variable that was not set, and would silently mean the default.
void refuse_empty_values(const Variables& options) {
  for (const auto& [name, value] : options) {
    if (trim(value).empty() && !is_one_of(name, {"with", "ignore", "launcher", "libraries"}))
      throw invalid_setting("--" + name, value, "a value, or leave the option out");
  }
}

}  // namespace

Arguments parse_arguments(const CommandSpec& command, const Strings& typed) {
  const Strings words = with_end_of_options(command, typed);
  std::vector<const char*> pointers{"condacuda"};
  for (const auto& word : words) pointers.push_back(word.c_str());
  Arguments arguments{{}, {}, os::environment()};
  try {
    const auto parsed =
        make_parser(command).parse(static_cast<int>(pointers.size()), pointers.data());
    for (const auto& given : parsed.arguments()) {
      std::string& value = arguments.options[given.key()];
      value += (value.empty() ? "" : ";") + given.value();
    }
    arguments.operands = parsed.unmatched();
  } catch (const std::exception& error) {
    Strings names;
    for (const auto& option : command.options) names.push_back("--" + option.name);
    names.emplace_back("--help");
    throw UsageError(std::string(error.what()) + "\nthe options of `" + command.name + "` are " +
                     join(names, ", "));
  }
  if (arguments.has("help")) return arguments;
  refuse_empty_values(arguments.options);
  if (command.operands.empty() && !arguments.operands.empty())
    throw UsageError("`" + command.name + "` takes only options, and '" +
                     arguments.operands.front() + "' is not one");
  if (!command.operands.empty() && !starts_with(command.operands, "[") &&
      arguments.operands.empty())
    throw UsageError("usage: condacuda " + command.name + " [options] " + command.operands);
  return arguments;
}

std::string help_text(const CommandSpec& command) {
  return make_parser(command).help() + "\nExamples:\n  " + join(command.examples, "\n  ") + "\n";
}

Request Arguments::request(Caller caller) const {
  Variables variables;
  for (const auto& name : setting_names()) {
    // A command always has the CUDA language.
    if (name == "ENABLE_LANGUAGE") continue;
    const std::string setting = "CondaCUDA_" + name;
    const std::string option = after(option_for_setting(setting), "--");
    variables[setting] = has(option) ? value(option) : value_of(environment, upper(setting));
  }
  if (!has("env")) variables["_CondaCUDA_SEED_ENV"] = variables["CondaCUDA_ENV"];
  Request request = make_request(caller, variables, environment);
  request.gpus.say = request.provision.say = print_progress;
  return request;
}

bool Arguments::colour() const {
  return os::output_is_terminal() && value_of(environment, "NO_COLOR").empty() &&
         value_of(environment, "TERM") != "dumb";
}

std::vector<Option> toolkit_options() {
  return {{"env", "NAME_OR_PATH", "A conda environment's name, or the path of any toolkit"},
          {"cuda", "RELEASE", "The CUDA release to pick, such as 12.4"}};
}

std::vector<Option> check_options() {
  std::vector<Option> options = toolkit_options();
  append(options,
         {{"with", "LIST", "Components that must be there, such as cublas,cudnn"},
          {"python", "PATH", "The interpreter or environment whose PyTorch is meant"},
          {"provision", "", "Make an environment if no installed toolkit fits"},
          {"lock-file", "FILE", "The exact packages of that environment; written if it is absent"},
          {"device-check", "MODE", "AUTO, REQUIRED or OFF"},
          {"launcher", "COMMAND", "Run the device check under this, such as 'srun --gres=gpu:1'"},
          {"target-machines", "FILES", "Saved `query --json` files of the machines to build for"},
          {"min-gpus", "N", "The least number of GPUs"},
          {"min-compute-capability", "CC", "The least compute capability, such as 8.0"},
          {"min-memory", "SIZE", "The least memory on each GPU, such as 16G"},
          {"ignore", "CODES", "Findings to demote to notes"}});
  return options;
}

Option json_option() { return {"json", "", "Print JSON"}; }

void print_progress(std::string_view text) { std::cerr << text; }

std::vector<Option> options_named(const Strings& names) {
  std::vector<Option> options = check_options();
  options.erase(
      std::remove_if(options.begin(), options.end(),
                     [&](const Option& option) { return !is_one_of(option.name, names); }),
      options.end());
  return options;
}

}  // namespace condacuda
