#include "host/elf.hpp"

#include <stdexcept>

#include "os/files.hpp"

namespace condacuda {

namespace {

std::string string_at(const std::string& table, std::uint64_t offset) {
  constexpr std::size_t longest = 65536;
  if (offset >= table.size()) throw std::runtime_error("a name lies outside its table");
  const std::string_view rest = std::string_view(table).substr(offset, longest);
  return std::string(rest.substr(0, rest.find('\0')));
}

}  // namespace

ElfFile::ElfFile(os::Bytes bytes) : bytes_(std::move(bytes)) {
  if (!is_elf(bytes_)) throw std::runtime_error("it is not an ELF file");
  header_ = bytes_.get<Elf64_Ehdr>(0);
  // No CUDA release has such a target, so its processor is all that matters.
  if (header_.e_ident[EI_CLASS] != ELFCLASS64 || header_.e_ident[EI_DATA] != ELFDATA2LSB) return;
  if (header_.e_shoff == 0) throw std::runtime_error("its table of sections was stripped");
  // A file with very many sections keeps these two numbers in the first.
  const auto first = bytes_.get<Elf64_Shdr>(header_.e_shoff);
  const std::uint64_t count =
      header_.e_shnum == 0 ? std::min(first.sh_size, bytes_.size()) : header_.e_shnum;
  sections_ = bytes_.part(header_.e_shoff, count * sizeof(Elf64_Shdr)).all<Elf64_Shdr>();
  Elf64_Shdr names{};
  names.sh_link = header_.e_shstrndx == SHN_XINDEX ? first.sh_link : header_.e_shstrndx;
  section_names_ = strings_of(names);
}

std::string ElfFile::machine() const {
  const std::map<int, std::string> names{{EM_X86_64, "X86-64"},
                                         {EM_AARCH64, "AArch64"},
                                         {EM_PPC64, "PowerPC64"},
                                         {EM_386, "Intel 80386"},
                                         {190, "a GPU"}};
  const auto known = names.find(header_.e_machine);
  return known == names.end() ? "processor " + std::to_string(header_.e_machine) : known->second;
}

const Elf64_Shdr* ElfFile::section_of_type(std::uint32_t type) const {
  for (const auto& section : sections_) {
    if (section.sh_type == type) return &section;
  }
  return nullptr;
}

os::Bytes ElfFile::contents(const Elf64_Shdr* section) const {
  if (section == nullptr || section->sh_type == SHT_NOBITS) return bytes_.part(0, 0);
  return bytes_.part(section->sh_offset, section->sh_size);
}

const std::string& ElfFile::strings_of(const Elf64_Shdr& section) const {
  if (section.sh_link >= sections_.size()) throw std::runtime_error("a table of names is missing");
  const auto [table, is_new] = string_tables_.emplace(section.sh_link, "");
  const os::Bytes bytes = contents(&sections_[section.sh_link]);
  if (is_new) table->second = bytes.read(0, bytes.size());
  return table->second;
}

os::Bytes ElfFile::section(const std::string& name) const {
  for (const auto& section : sections_) {
    if (string_at(section_names_, section.sh_name) == name) return contents(&section);
  }
  return contents(nullptr);
}

Strings ElfFile::dynamic_strings(std::int64_t tag) const {
  const Elf64_Shdr* dynamic = section_of_type(SHT_DYNAMIC);
  Strings strings;
  for (const auto& entry : contents(dynamic).all<Elf64_Dyn>()) {
    if (entry.d_tag == tag) strings.push_back(string_at(strings_of(*dynamic), entry.d_un.d_val));
  }
  return strings;
}

bool ElfFile::is_program() const {
  constexpr std::uint64_t position_independent = 0x08000000;
  return type() == ET_EXEC ||
         any_in(
             contents(section_of_type(SHT_DYNAMIC)).all<Elf64_Dyn>(), [](const Elf64_Dyn& entry) {
               return entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & position_independent) != 0;
             });
}

std::map<int, ElfVersion> ElfFile::versions() const {
  std::map<int, ElfVersion> versions;
  // Each list ends with a step of zero, and a step never goes back.
  const Elf64_Shdr* section = section_of_type(SHT_GNU_verdef);
  const os::Bytes defined = contents(section);
  for (std::uint64_t at = 0, step = defined.size(); step != 0; at += step) {
    const auto entry = defined.get<Elf64_Verdef>(at);
    if ((entry.vd_flags & VER_FLG_BASE) == 0)
      versions[entry.vd_ndx] = {
          string_at(strings_of(*section), defined.get<Elf64_Verdaux>(at + entry.vd_aux).vda_name),
          ""};
    step = entry.vd_next;
  }
  section = section_of_type(SHT_GNU_verneed);
  const os::Bytes needed = contents(section);
  for (std::uint64_t at = 0, step = needed.size(), left = needed.size(); step != 0; at += step) {
    const auto file = needed.get<Elf64_Verneed>(at);
    for (std::uint64_t place = at + file.vn_aux, next = 1; next != 0; place += next) {
      if (left-- == 0) throw std::runtime_error("its list of versions is corrupt");
      const auto entry = needed.get<Elf64_Vernaux>(place);
      versions[entry.vna_other] = {string_at(strings_of(*section), entry.vna_name),
                                   string_at(strings_of(*section), file.vn_file)};
      next = entry.vna_next;
    }
    step = file.vn_next;
  }
  return versions;
}

std::vector<ElfSymbol> ElfFile::symbols() const {
  const Elf64_Shdr* table = section_of_type(type() == ET_REL ? SHT_SYMTAB : SHT_DYNSYM);
  const auto entries = contents(table).all<Elf64_Sym>();
  const auto numbers = contents(section_of_type(SHT_GNU_versym)).all<Elf64_Half>();
  const std::map<int, ElfVersion> known = versions();
  std::vector<ElfSymbol> symbols;
  symbols.reserve(entries.size());
  for (std::size_t i = 1; i < entries.size(); ++i) {
    const Elf64_Sym& entry = entries[i];
    const int binding = entry.st_info >> 4U;
    if (binding == STB_LOCAL) continue;
    const auto version = known.find(i < numbers.size() ? numbers[i] & 0x7fff : 0);
    symbols.push_back({string_at(strings_of(*table), entry.st_name),
                       version == known.end() ? "" : version->second.name,
                       version == known.end() ? "" : version->second.library,
                       entry.st_shndx != SHN_UNDEF, binding != STB_GLOBAL});
  }
  return symbols;
}

bool is_archive(const os::Bytes& bytes) {
  return bytes.starts_with("!<arch>\n") || bytes.starts_with("!<thin>\n");
}

bool is_elf(const os::Bytes& bytes) { return bytes.starts_with(ELFMAG); }

void for_each_elf(const std::string& path, const std::function<void(const ElfFile&)>& visit) {
  const os::Bytes file(path);
  if (!is_archive(file)) {
    visit(ElfFile(file));
    return;
  }
  constexpr std::uint64_t header_size = 60;
  // A thin archive holds only its members' paths.
  const bool is_thin = file.starts_with("!<thin>");
  std::string long_names;
  for (std::uint64_t at = 8; at < file.size(); at += at % 2) {
    const std::string header = file.read(at, header_size);
    const std::string name = trim(header.substr(0, 16));
    const auto size = parse_int(trim(header.substr(48, 10)));
    if (!size) throw std::runtime_error("a member of the archive has no size");
    const bool is_outside = is_thin && !is_one_of(name, {"/", "//", "/SYM64/"});
    os::Bytes member =
        file.part(at + header_size, is_outside ? 0 : static_cast<std::uint64_t>(*size));
    at += header_size + member.size();
    if (name == "//") long_names = member.read(0, member.size());
    if (is_outside) {
      const auto offset =
          static_cast<std::uint64_t>(parse_int(before(after(name, "/"), " ")).value_or(0));
      member = os::Bytes(
          os::absolute(before(string_at(long_names, offset), "/\n"), os::parent(path), ""));
    }
    if (is_elf(member)) visit(ElfFile(member));
  }
}

}  // namespace condacuda
