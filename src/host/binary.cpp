#include "host/binary.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <stdexcept>

#include "host/elf.hpp"
#include "os/files.hpp"

namespace condacuda {
namespace {

void note_version(SymbolVersions& versions, const std::string& name) {
  const std::string family = before(name, "_");
  const Version version = Version::parse(after(name, "_"));
  if (is_one_of(family, {"GLIBCXX", "CXXABI", "GLIBC"}) && version.known())
    versions[family] = std::max(versions[family], version);
}

void describe_elf(const ElfFile& elf, Binary& binary) {
  add_unique(binary.machines, elf.machine());
  binary.is_program = elf.is_program();
  binary.needed = elf.dynamic_strings(DT_NEEDED);
  binary.has_audit =
      !elf.dynamic_strings(DT_AUDIT).empty() || !elf.dynamic_strings(DT_DEPAUDIT).empty();
  binary.weak_run_path = !elf.dynamic_strings(DT_RUNPATH).empty();
  // The loader ignores a run path that is empty as a whole.
  const std::string path =
      join(elf.dynamic_strings(binary.weak_run_path ? DT_RUNPATH : DT_RPATH), ":");
  for (std::string rest = path.empty() ? "" : path + ":"; !rest.empty(); rest = after(rest, ":"))
    binary.run_path.push_back(before(rest, ":"));
  for (const auto& [number, version] : elf.versions())
    note_version(version.library.empty() ? binary.provides : binary.needs, version.name);
}

}  // namespace

std::string Binary::other_machine(const Target& target) const {
  for (const auto& machine : machines) {
    if (!contains(machine, target.elf_machine())) return machine;
  }
  return {};
}

Binary read_binary(const std::string& path) {
  Binary binary{path};
  try {
    binary.is_archive = is_archive(os::Bytes(path));
    for_each_elf(path, [&](const ElfFile& elf) { describe_elf(elf, binary); });
    if (binary.machines.empty()) binary.unreadable = "it holds no ELF file";
  } catch (const std::runtime_error& error) {
    binary.unreadable = error.what();
  }
  return binary;
}

std::string demangled(const std::string& name) {
  if (!starts_with(name, "_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

Symbols read_symbols(const std::string& path) {
  Symbols symbols;
  try {
    for_each_elf(path, [&](const ElfFile& elf) {
      for (const auto& symbol : elf.symbols()) {
        const std::string name = demangled(symbol.name);
        if (symbol.defined) symbols.defined.insert(name);
        if (!symbol.weak) (symbol.defined ? symbols.strong : symbols.undefined).insert(name);
      }
    });
  } catch (const std::runtime_error& error) {
    symbols.unreadable = error.what();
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

}  // namespace condacuda
