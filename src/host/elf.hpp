#pragma once

#include <elf.h>

#include <cstdint>
#include <functional>

#include "os/bytes.hpp"
#include "text/strings.hpp"

namespace condacuda {

/// ELF files, read with bounds checks. All of it throws std::runtime_error on a damaged one.

struct ElfSymbol {
  /// Mangled.
  std::string name;
  std::string version;
  /// For an undefined one with a version, the library that is to have it.
  std::string library;
  bool defined = false;
  bool weak = false;
};

/// A version that a file defines, or needs from `library`.
struct ElfVersion {
  std::string name;
  std::string library;
};

class ElfFile {
 public:
  explicit ElfFile(os::Bytes bytes);

  /// "X86-64".
  std::string machine() const;
  int type() const { return header_.e_type; }
  /// Empty if it has no such section.
  os::Bytes section(const std::string& name) const;
  /// The entries of the dynamic section with this tag.
  Strings dynamic_strings(std::int64_t tag) const;
  bool is_program() const;
  /// By their numbers.
  std::map<int, ElfVersion> versions() const;
  /// The dynamic symbols; for an object file, the global ones.
  std::vector<ElfSymbol> symbols() const;

 private:
  const Elf64_Shdr* section_of_type(std::uint32_t type) const;
  os::Bytes contents(const Elf64_Shdr* section) const;
  const std::string& strings_of(const Elf64_Shdr& section) const;

  os::Bytes bytes_;
  Elf64_Ehdr header_{};
  std::vector<Elf64_Shdr> sections_;
  std::string section_names_;
  mutable std::map<std::uint32_t, std::string> string_tables_;
};

bool is_archive(const os::Bytes& bytes);
bool is_elf(const os::Bytes& bytes);

/// The file itself, or each ELF member of an archive.
void for_each_elf(const std::string& path, const std::function<void(const ElfFile&)>& visit);

}  // namespace condacuda
