#pragma once

#include <elf.h>

#include <array>

#include "device/architectures.hpp"
#include "os/bytes.hpp"
#include "os/system.hpp"
#include "text/version.hpp"

namespace condacuda {

/// Small ELF files with GPU code, as nvcc lays it out.

template <typename Record>
std::string bytes_of(const Record& record) {
  std::string bytes(sizeof record, '\0');
  std::memcpy(bytes.data(), &record, sizeof record);
  return bytes;
}

/// One source file's container. `list` is as CMake's; `ptx` is the version of its PTX.
inline std::string container_for(const std::string& list, const Version& ptx = {{8, 4}}) {
  std::string entries;
  const auto add = [&](std::uint64_t kind, const Architecture& code, const Version& version) {
    const auto number = [](int value) { return static_cast<std::uint64_t>(value); };
    const std::uint64_t flags =
        code.suffix.empty() ? 0U : 0x100000U << (code.suffix == "f" ? 1U : 0U);
    entries += bytes_of(std::array<std::uint64_t, 9>{
        kind | 64ULL << 32U, 8, 0,
        number(version.minor()) | number(version.major()) << 16U | number(code.number) << 32U, 0,
        flags});
  };
  for (const auto& code : parse_architectures(list, {})) {
    if (code.real) add(2, code, {{1, ptx.major() > 8 ? 8 : 7}});
    if (code.ptx) add(1, code, ptx);
  }
  return bytes_of(std::array<std::uint64_t, 2>{0x00100001BA55ED50, entries.size()}) + entries;
}

/// An object file whose .nv_fatbin has these containers.
inline std::string object_with(const std::string& containers) {
  const std::string names("\0.nv_fatbin\0\0\0\0\0", 16);
  auto header = os::Bytes(os::own_executable()).get<Elf64_Ehdr>(0);
  header.e_type = ET_REL;
  header.e_shoff = sizeof header + names.size() + containers.size();
  header.e_shnum = 3;
  header.e_shstrndx = 1;
  const std::array<Elf64_Shdr, 3> sections{
      {{},
       {0, SHT_STRTAB, 0, 0, sizeof header, names.size()},
       {1, SHT_PROGBITS, 0, 0, sizeof header + names.size(), containers.size()}}};
  return bytes_of(header) + names + containers + bytes_of(sections);
}

}  // namespace condacuda
