#include <csignal>
#include <iomanip>
#include <iostream>

#include "cli/commands.hpp"
#include "report/report.hpp"

namespace condacuda {
namespace {

constexpr int usage_status = 2;

void print_overview(const std::vector<CommandSpec>& commands, std::ostream& out) {
  out << "Finds a CUDA toolkit, proves that it works, and says how to fix it if not.\n\nUsage: "
         "condacuda COMMAND [options]\n\n";
  for (const auto& command : commands)
    out << "  " << std::left << std::setw(12) << command.name << command.summary << "\n";
  out << "\n`condacuda COMMAND --help` gives options and examples; `condacuda --version` the "
         "version.\n";
}

int dispatch(Strings words) {
  const std::vector<CommandSpec> commands{
      query_command(),     doctor_command(),     list_command(),    inspect_command(),
      run_command(),       shell_hook_command(), create_command(),  presets_command(),
      toolchain_command(), report_command(),     explain_command(), remove_command(),
      bind_command()};
  if (words.empty()) {
    print_overview(commands, std::cerr);
    return usage_status;
  }
  const std::string name = words.front();
  words.erase(words.begin());
  if (name == "internal") return run_internal(words);
  if (name == "--version") {
    std::cout << "condacuda " CONDACUDA_VERSION "\n";
    return 0;
  }
  if (is_one_of(name, {"--help", "-h", "help"})) {
    print_overview(commands, std::cout);
    return 0;
  }
  Strings names;
  for (const auto& command : commands) {
    names.push_back(command.name);
    if (command.name != name) continue;
    const Arguments arguments = parse_arguments(command, words);
    if (!arguments.has("help")) return command.run(arguments);
    std::cout << help_text(command);
    return 0;
  }
  throw UsageError("there is no command '" + name + "'\nthe commands are " + join(names, ", "));
}

}  // namespace
}  // namespace condacuda

int main(int argc, char** argv) {
  using namespace condacuda;
  try {
    const int status = dispatch(Strings(argv + 1, argv + argc));
    if (!std::cout.flush()) throw std::runtime_error("cannot write the output");
    return status;
  } catch (const os::Interrupted& interruption) {
    std::raise(interruption.signal);
    return 128 + interruption.signal;
  } catch (const Stop& stop) {
    std::cerr << render_findings({stop.finding});
    return stop.finding.code == Code::invalid_setting ? usage_status : 1;
  } catch (const UsageError& error) {
    std::cerr << "condacuda: " << error.what() << "\n";
    return usage_status;
  } catch (const std::exception& error) {
    std::cerr << "condacuda: " << error.what() << "\n";
    return 1;
  }
}
