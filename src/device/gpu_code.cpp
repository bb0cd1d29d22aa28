#include "device/gpu_code.hpp"

#include <stdexcept>
#include <tuple>

#include "host/elf.hpp"

namespace condacuda {

namespace {

struct ContainerHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t size;
  std::uint64_t entries_size;
};

struct EntryHeader {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t size;
  std::uint64_t payload_size;
  std::uint64_t unused;
  std::uint16_t minor;
  std::uint16_t major;
  std::uint32_t architecture;
  std::uint64_t name;
  std::uint64_t flags;
};

constexpr std::uint32_t container_magic = 0xBA55ED50;
constexpr int kind_ptx = 1;
constexpr int kind_machine_code = 2;
constexpr int kind_link_time = 8;
// From CUDA 12.8, a second form of the machine code beside it.
constexpr int kind_companion = 16;

/// nvcc adds a container with nothing in it to each link, for its default architecture.
bool is_blank(const os::Bytes& code) {
  constexpr std::uint64_t largest_blank = 4096;
  if (code.size() > largest_blank || !is_elf(code)) return false;
  const std::string bytes = code.read(0, code.size());
  return !contains(bytes, ".text.") && !contains(bytes, ".nv.global") &&
         !contains(bytes, ".nv.constant");
}

/// Compressed code tells only its size. These bounds lie between a blank and one empty kernel.
bool is_compressed_blank(const EntryHeader& entry, const os::Bytes& header) {
  constexpr std::uint64_t unpacked_size_at = 56;
  if (header.size() < unpacked_size_at + 8) return false;
  const auto size = header.get<std::uint64_t>(unpacked_size_at);
  return size != 0 && size < (entry.minor >= 8 ? 2400U : 1400U);
}

void note_release(const EntryHeader& entry, GpuCode& code) {
  if (entry.kind == kind_ptx) {
    code.cuda_major = std::max(code.major_is_exact ? code.cuda_major : 0, entry.major + 4);
    code.major_is_exact = true;
  }
  // CUDA 12 wrote this format only for the GPUs that came with it.
  if (entry.kind == kind_machine_code && entry.minor >= 8 && entry.architecture < 100) {
    code.cuda_major = std::max(code.cuda_major, 13);
    code.major_is_exact = true;
  }
  if (entry.kind == kind_machine_code && !code.major_is_exact && entry.architecture >= 100)
    code.cuda_major = 12;
}

/// Nothing for a blank one.
std::optional<Container> read_container(const os::Bytes& entries, GpuCode& code) {
  Container container;
  bool has_blank = false;
  for (std::uint64_t at = 0; at < entries.size();) {
    const auto entry = entries.get<EntryHeader>(at);
    if (entry.size < sizeof entry || entry.architecture < 10 || entry.architecture > 999)
      throw std::runtime_error("its GPU code is corrupt");
    const os::Bytes payload = entries.part(at + entry.size, entry.payload_size);
    const bool blank =
        entry.kind == kind_machine_code &&
        (is_blank(payload) || is_compressed_blank(entry, entries.part(at, entry.size)));
    at += entry.size + entry.payload_size;
    Architecture architecture{static_cast<int>(entry.architecture), "",
                              entry.kind == kind_machine_code, entry.kind == kind_ptx};
    if ((entry.flags & 0x100000U) != 0) architecture.suffix = "a";
    if ((entry.flags & 0x200000U) != 0) architecture.suffix = "f";
    if (entry.kind == kind_link_time) {
      add_unique(container.link_time, architecture.target());
    } else if (architecture.real || architecture.ptx) {
      merge_into(container.architectures, architecture);
    } else if (entry.kind != kind_companion) {
      throw std::runtime_error("it has GPU code of an unknown kind, " + std::to_string(entry.kind));
    }
    if (architecture.ptx)
      container.ptx_versions[architecture.target()] = {{entry.major, entry.minor}};
    has_blank = has_blank || blank;
    note_release(entry, code);
  }
  if (has_blank || (container.architectures.empty() && container.link_time.empty()))
    return std::nullopt;
  code.bytes += entries.size();
  return container;
}

std::vector<Container> read_section(const os::Bytes& section, GpuCode& code) {
  std::vector<Container> containers;
  for (std::uint64_t at = 0; at + sizeof(ContainerHeader) <= section.size();
       at = (at + 7) / 8 * 8) {
    const auto header = section.get<ContainerHeader>(at);
    // A linker may pad between two.
    if (header.magic == 0) {
      at += 8;
      continue;
    }
    if (header.magic != container_magic || header.size < sizeof header)
      throw std::runtime_error("its GPU code is corrupt");
    if (header.version != 1)
      throw std::runtime_error("its GPU code has the unknown version " +
                               std::to_string(header.version));
    if (auto container = read_container(section.part(at + header.size, header.entries_size), code))
      containers.push_back(std::move(*container));
    at += header.size + header.entries_size;
  }
  return containers;
}

}  // namespace

Architectures GpuCode::architectures() const {
  Architectures all;
  for (const auto& container : containers) {
    for (const auto& architecture : container.architectures) merge_into(all, architecture);
  }
  for (const auto& container : linked_from) {
    for (const auto& architecture : container.architectures) {
      if (architecture.ptx)
        merge_into(all, {architecture.number, architecture.suffix, false, true});
    }
  }
  std::sort(all.begin(), all.end(), [](const Architecture& a, const Architecture& b) {
    return std::tie(a.number, a.suffix) < std::tie(b.number, b.suffix);
  });
  return all;
}

Strings GpuCode::link_time() const {
  Strings targets;
  for (const auto& container : containers) {
    for (const auto& target : container.link_time) add_unique(targets, target);
  }
  return targets;
}

GpuCode read_gpu_code(const std::string& path) {
  GpuCode code;
  for_each_elf(path, [&](const ElfFile& elf) {
    append(code.containers, read_section(elf.section(".nv_fatbin"), code));
    append(elf.type() == ET_REL ? code.containers : code.linked_from,
           read_section(elf.section("__nv_relfatbin"), code));
  });
  return code;
}

Version newest_ptx(const Version& release) {
  // CUDA 12.6 kept the PTX version of 12.5, and the later 12.x stayed one behind.
  const int lag = release.major() == 12 && release.minor() >= 6 ? 1 : 0;
  return {{release.major() - 4, release.minor() - lag}};
}

Version release_for_ptx(const Version& ptx) {
  return {{ptx.major() + 4, ptx.minor() + (ptx.major() == 8 && ptx.minor() >= 6 ? 1 : 0)}};
}

}  // namespace condacuda
