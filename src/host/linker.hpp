#pragma once

#include "host/binary.hpp"
#include "host/elf.hpp"
#include "host/loader.hpp"

namespace condacuda {

/// Works out what the system's loader would load and bind, by its rules and with no process, so
/// that a whole environment can be judged.

struct MissingSymbol {
  /// Demangled.
  std::string name;
  std::string version;
  /// The file that needs it, and the one that should have had it, if that is known.
  std::string user;
  std::string library;
  /// That library has it for the other std::string ABI.
  bool has_other_abi = false;
};

class LoaderModel {
 public:
  /// `loaded` are in the process already, by their names. `spare` are found when all else fails,
  /// as Python packages find their libraries.
  LoaderModel(const Variables& environment, Variables loaded, Variables spare);

  LoadResult load(const Binary& binary);
  /// The file's own symbols that nothing in `load` defines, and its libraries' versioned ones.
  std::vector<MissingSymbol> missing_symbols(const Binary& binary, const LoadResult& load);

 private:
  struct Library {
    Binary binary;
    std::vector<ElfVersion> versions;
    bool has_symbols = false;
    /// Each name, with its versions.
    std::unordered_multimap<std::string, std::string> defined;
    std::vector<ElfSymbol> undefined;

    bool defines(const ElfSymbol& symbol) const;
  };

  Library& open(const std::string& path);
  const Library& with_symbols(const std::string& path);
  std::string search(const std::string& name, const Strings& folders, const Binary& user);
  void find_version_faults(const std::string& user, LoadResult& load);
  std::vector<MissingSymbol> unbound(const std::string& user, const Strings& scope,
                                     const LoadResult& load, bool all);
  std::string with_other_abi(const std::string& name, const Strings& scope);

  Strings library_path_;
  Variables loaded_;
  Variables preloaded_;
  Variables spare_;
  std::multimap<std::string, std::string> system_;
  std::map<std::string, Library> libraries_;
  /// What a library lacks, by the files that its versions come from.
  std::map<Strings, std::vector<MissingSymbol>> known_;
};

}  // namespace condacuda
