#include "host/linker.hpp"

#include <deque>

#include "os/files.hpp"
#include "os/system.hpp"

namespace condacuda {

namespace {

/// The names and paths in /etc/ld.so.cache.
std::multimap<std::string, std::string> system_libraries() {
  constexpr std::size_t header_size = 48;
  constexpr std::size_t entry_size = 24;
  const std::string file = os::read_if_present("/etc/ld.so.cache");
  const std::string cache = file.substr(std::min(file.find("glibc-ld.so.cache1.1"), file.size())) +
                            std::string(header_size, '\0');
  const auto number_at = [&](std::size_t at) {
    std::uint32_t number = 0;
    std::memcpy(&number, &cache[at], sizeof number);
    return std::min<std::size_t>(number, cache.size() - 1);
  };
  std::multimap<std::string, std::string> libraries;
  for (std::size_t i = 0, at = header_size; i < number_at(20) && at + entry_size < cache.size();
       ++i, at += entry_size)
    libraries.emplace(&cache[number_at(at + 4)], &cache[number_at(at + 8)]);
  return libraries;
}

Strings run_path_of(const Binary& binary) {
  const std::string origin =
      os::parent(binary.is_program ? os::real_path(binary.path) : binary.path);
  Strings folders;
  for (const auto& entry : binary.run_path) {
    if (!entry.empty())
      folders.push_back(replace_all(replace_all(entry, "${ORIGIN}", origin), "$ORIGIN", origin));
  }
  return folders;
}

/// "f" for "f[abi:cxx11](std::string)".
std::string scope_of(const std::string& name) {
  return replace_all(before(name, "("), "[abi:cxx11]", "");
}

}  // namespace

LoaderModel::LoaderModel(const Variables& environment, Variables loaded, Variables spare)
    : library_path_(split(value_of(environment, "LD_LIBRARY_PATH"), ":;")),
      loaded_(std::move(loaded)),
      spare_(std::move(spare)),
      system_(system_libraries()) {
  for (const auto& path : split(value_of(environment, "LD_PRELOAD"), ": ")) {
    if (os::is_file(path)) loaded_[os::file_name(path)] = preloaded_[os::file_name(path)] = path;
  }
}

bool LoaderModel::Library::defines(const ElfSymbol& symbol) const {
  const auto [first, last] = defined.equal_range(symbol.name);
  return std::any_of(first, last, [&](const auto& entry) {
    return symbol.version.empty() || entry.second.empty() || entry.second == symbol.version;
  });
}

LoaderModel::Library& LoaderModel::open(const std::string& path) {
  const auto [entry, is_new] = libraries_.emplace(path, Library());
  Library& library = entry->second;
  if (!is_new) return library;
  library.binary = read_binary(path);
  if (!library.binary.unreadable.empty() || library.binary.is_archive) return library;
  for (const auto& [number, version] : ElfFile(os::Bytes(path)).versions())
    library.versions.push_back(version);
  return library;
}

const LoaderModel::Library& LoaderModel::with_symbols(const std::string& path) {
  Library& library = open(os::real_path(path));
  if (library.has_symbols) return library;
  std::vector<ElfSymbol> symbols = ElfFile(os::Bytes(path)).symbols();
  library.defined.reserve(symbols.size());
  for (auto& symbol : symbols) {
    if (symbol.defined) {
      library.defined.emplace(std::move(symbol.name), std::move(symbol.version));
    } else if (!symbol.weak) {
      library.undefined.push_back(std::move(symbol));
    }
  }
  library.has_symbols = true;
  return library;
}

std::string LoaderModel::search(const std::string& name, const Strings& folders,
                                const Binary& user) {
  if (contains(name, "/")) return os::exists(name) ? name : "";
  Strings candidates{value_of(loaded_, name)};
  for (const auto& folder : folders) candidates.push_back(folder + "/" + name);
  // A package loads its own copy first, where the system has one too.
  candidates.push_back(value_of(spare_, name));
  for (auto [entry, last] = system_.equal_range(name); entry != last; ++entry)
    candidates.push_back(entry->second);
  for (const char* folder : {"/lib64/", "/usr/lib64/", "/lib/", "/usr/lib/"})
    candidates.push_back(folder + name);
  for (const auto& candidate : candidates) {
    if (!os::is_file(candidate)) continue;
    std::string path = os::absolute(candidate, os::working_folder(), "");
    const Binary& found = open(path).binary;
    if (!found.unreadable.empty() || found.machines == user.machines) return path;
  }
  return {};
}

void LoaderModel::find_version_faults(const std::string& user, LoadResult& load) {
  for (const auto& needed : open(user).versions) {
    const std::string path = value_of(load.libraries, needed.library);
    if (path.empty()) continue;
    const auto& offered = open(path).versions;
    // A library with no versions at all serves for any.
    if (any_in(offered, [](const ElfVersion& version) { return version.library.empty(); }) &&
        !any_in(offered, [&](const ElfVersion& version) {
          return version.library.empty() && version.name == needed.name;
        }))
      load.version_faults.push_back({path, needed.name, os::file_name(user)});
  }
}

LoadResult LoaderModel::load(const Binary& binary) {
  LoadResult load;
  if (!binary.needed.empty()) load.libraries = preloaded_;
  // Each file, with the RPATH of those that led to it.
  std::deque<std::pair<std::string, Strings>> pending{{binary.path, {}}};
  Strings users;
  for (; !pending.empty(); pending.pop_front()) {
    const Binary& user = open(pending.front().first).binary;
    if (!user.unreadable.empty()) return {load.libraries, {}, user.path + ": " + user.unreadable};
    users.push_back(user.path);
    Strings inherited = user.weak_run_path ? Strings() : run_path_of(user);
    append(inherited, pending.front().second);
    Strings folders = user.weak_run_path ? Strings() : inherited;
    append(folders, library_path_);
    append(folders, user.weak_run_path ? run_path_of(user) : Strings());
    for (const auto& name : user.needed) {
      if (!value_of(load.libraries, name).empty()) continue;
      const std::string& path = load.libraries[name] = search(name, folders, user);
      if (!path.empty()) pending.emplace_back(path, inherited);
    }
  }
  for (const auto& user : users) find_version_faults(user, load);
  return load;
}

std::string LoaderModel::with_other_abi(const std::string& name, const Strings& scope) {
  const std::string function = scope_of(name);
  const std::string last = function.substr(function.find_last_of(": ") + 1);
  if (!contains(name, "(") || starts_with(name, "std::")) return {};
  for (const auto& path : scope) {
    for (const auto& [mangled, version] : with_symbols(path).defined) {
      const std::string other = contains(mangled, last) ? demangled(mangled) : "";
      if (scope_of(other) == function && contains(other, "cxx11") != contains(name, "cxx11"))
        return path;
    }
  }
  return {};
}

std::vector<MissingSymbol> LoaderModel::unbound(const std::string& user, const Strings& scope,
                                                const LoadResult& load, bool all) {
  constexpr std::size_t most_explained = 5;
  std::vector<const Library*> libraries;
  std::vector<MissingSymbol> missing;
  std::map<std::string, const Library*> by_name;
  for (const auto& symbol : with_symbols(user).undefined) {
    const std::string library = value_of(load.libraries, symbol.library);
    if (symbol.version.empty() ? !all : library.empty()) continue;
    if (!library.empty() && by_name.count(library) == 0) by_name[library] = &with_symbols(library);
    if (!library.empty() && by_name[library]->defines(symbol)) continue;
    // The interpreter has these.
    if (starts_with(symbol.name, "Py") || starts_with(symbol.name, "_Py")) continue;
    for (const auto& path : libraries.empty() ? scope : Strings())
      libraries.push_back(&with_symbols(path));
    if (any_in(libraries, [&](const Library* candidate) { return candidate->defines(symbol); }))
      continue;
    const std::string name = demangled(symbol.name);
    const std::string other = missing.size() < most_explained ? with_other_abi(name, scope) : "";
    missing.push_back(
        {name, symbol.version, user, other.empty() ? library : other, !other.empty()});
  }
  return missing;
}

std::vector<MissingSymbol> LoaderModel::missing_symbols(const Binary& binary,
                                                        const LoadResult& load) {
  Strings loaded;
  bool is_whole = true;
  for (const auto& [name, path] : load.libraries) {
    add_unique(loaded, path);
    is_whole = is_whole && (!path.empty() || is_driver_library(name));
  }
  Strings scope = loaded;
  scope.push_back(binary.path);
  for (const auto& [name, path] : loaded_) add_unique(scope, path);
  // What an absent library would have had cannot be told from the rest.
  std::vector<MissingSymbol> missing = unbound(binary.path, scope, load, is_whole);
  // A library may well leave other symbols to whoever loads it, or never use them.
  for (const auto& path : loaded) {
    Strings key{path};
    for (const auto& version : open(path).versions)
      add_unique(key, value_of(load.libraries, version.library));
    if (known_.count(key) == 0) known_[key] = unbound(path, scope, load, false);
    append(missing, known_[key]);
  }
  return missing;
}

}  // namespace condacuda
