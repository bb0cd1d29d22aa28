#include "host/binary.hpp"

#include "os/files.hpp"

namespace condacuda {
namespace {

std::string bracketed(const std::string& line) {
  const std::string rest = after(line, "[");
  return rest.substr(0, rest.rfind(']'));
}

void note_version(SymbolVersions& versions, const std::string& name) {
  const std::string family = before(name, "_");
  const Version version = Version::parse(after(name, "_"));
  if (is_one_of(family, {"GLIBCXX", "CXXABI", "GLIBC"}) && version.known())
    versions[family] = std::max(versions[family], version);
}

}  // namespace

std::string Binary::other_machine(const Target& target) const {
  for (const auto& machine : machines) {
    if (!contains(machine, target.elf_machine())) return machine;
  }
  return {};
}

Binary parse_readelf(std::string_view output) {
  Binary binary;
  bool in_needs = false;
  for (const auto& line : lines_of(output)) {
    if (starts_with(line, "Version ")) in_needs = starts_with(line, "Version needs");
    if (starts_with(line, "Machine:"))
      add_unique(binary.machines,
                 replace_all(trim(after(line, ":")), "Advanced Micro Devices ", ""));
    if (contains(line, "EXEC (Executable") ||
        (contains(line, "(FLAGS_1)") && contains(line, " PIE")))
      binary.is_program = true;
    if (contains(line, "(NEEDED)")) binary.needed.push_back(bracketed(line));
    if (contains(line, "AUDIT)")) binary.has_audit = true;
    if (contains(line, "(RUNPATH)") || (contains(line, "(RPATH)") && !binary.weak_run_path)) {
      binary.weak_run_path = contains(line, "(RUNPATH)");
      binary.run_path.clear();
      // The loader ignores a run path that is empty as a whole.
      for (std::string rest = bracketed(line) + ":";
           rest.size() > (binary.run_path.empty() ? 1 : 0); rest = after(rest, ":"))
        binary.run_path.push_back(before(rest, ":"));
    }
    if (contains(line, "Name: "))
      note_version(in_needs ? binary.needs : binary.provides, before(after(line, "Name: "), " "));
  }
  return binary;
}

Symbols parse_nm(std::string_view output) {
  Symbols symbols;
  for (const auto& line : lines_of(output)) {
    const std::string entry = line.size() > 1 && line[1] == ' ' ? line : after(line, " ");
    if (entry.size() < 3 || entry[1] != ' ') continue;
    const std::string name = before(entry.substr(2), "@");
    if (entry[0] == 'U') symbols.undefined.insert(name);
    if (contains("TDBRWVui", entry.substr(0, 1))) symbols.defined.insert(name);
    if (contains("TDBR", entry.substr(0, 1))) symbols.strong.insert(name);
  }
  return symbols;
}

std::string string_abi(const Symbols& symbols, bool is_program) {
  // Behind a C interface, a library may use any std::string it likes.
  const bool has_cxx_interface = any_in(symbols.strong, [](const std::string& name) {
    return (contains(name, "(") || contains(name, "::") || contains(name, "[abi:")) &&
           !starts_with(name, "std::") && !starts_with(name, "__");
  });
  if (!has_cxx_interface && !is_program) return "unknown";
  const auto mentions = [&](const Strings& marks) {
    const auto marked = [&](const std::string& name) {
      return any_in(marks, [&](const std::string& mark) { return contains(name, mark); });
    };
    return any_in(symbols.undefined, marked) || any_in(symbols.defined, marked);
  };
  if (mentions({"std::__1::"})) return "libc++";
  const bool is_new = mentions({"std::__cxx11::", "[abi:cxx11]"});
  const bool is_old = mentions({"std::string", "std::basic_string<", "std::list<"});
  if (is_new == is_old) return "unknown";
  return is_new ? "new" : "old";
}

Strings unmet_versions(const SymbolVersions& needs, const SymbolVersions& provides) {
  Strings unmet;
  for (const auto& [family, version] : needs) {
    const auto provided = provides.find(family);
    if (provided != provides.end() && provided->second < version)
      unmet.push_back(family + "_" + version.str());
  }
  return unmet;
}

Binutils::Binutils(Variables environment, std::string compiler, const os::Cache& cache)
    : environment_(std::move(environment)), compiler_(std::move(compiler)), cache_(cache) {}

std::string Binutils::tool(const std::string& name) const {
  const std::string on_path = os::find_program(name, environment_);
  if (!on_path.empty() || compiler_.empty()) return on_path.empty() ? name : on_path;
  return trim(cache_.ask({compiler_, "-print-prog-name=" + name}, environment_).output);
}

Binary Binutils::describe(const std::string& path) const {
  Binary binary;
  if (!os::is_file(path)) {
    binary.unreadable = os::exists(path) ? "it is not a file" : "it does not exist";
  } else {
    const os::Outcome outcome =
        cache_.ask({tool("readelf"), "-h", "-d", "-V", "-W", path}, environment_, {path});
    binary = parse_readelf(outcome.output);
    binary.is_archive = starts_with(trim(outcome.output), "File: ");
    const std::string complaint = before(after(outcome.output, "Error: "), "\n");
    if (!outcome.ok() || !complaint.empty() || !contains(outcome.output, "ELF Header")) {
      binary.unreadable =
          "readelf " + (complaint.empty() ? outcome.describe() + " and showed no ELF header"
                                          : "says: " + complaint);
    }
  }
  binary.path = path;
  return binary;
}

Symbols Binutils::symbols(const std::string& path) const {
  const bool linked = !describe(path).needed.empty() || contains(os::file_name(path), ".so");
  const os::Outcome outcome = os::run_tool({tool("nm"), "-C", linked ? "-D" : "-g", path},
                                           environment_, os::Timeout::driver);
  Symbols symbols = parse_nm(outcome.output);
  if (!outcome.ok()) symbols.unreadable = "nm " + outcome.describe();
  return symbols;
}

}  // namespace condacuda
