#include "actions/gather.hpp"

#include <filesystem>
#include <stdexcept>

#include "conda/packages.hpp"
#include "conda/releases.hpp"
#include "host/elf.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "python/environment.hpp"
#include "request/settings.hpp"

namespace condacuda {

namespace {

// zipfile keeps each name inside the folder, makes no links, and stops a member at its stated size.
constexpr const char* unpack_code = R"(import sys, zipfile
with zipfile.ZipFile(sys.argv[1]) as wheel:
    size = sum(member.file_size for member in wheel.infolist())
    if size > int(sys.argv[3]):
        sys.exit("it would unpack to %d MiB, which is past CONDACUDA_WHEEL_LIMIT" % (size >> 20))
    wheel.extractall(sys.argv[2]))";

/// Why it could not be done, if so.
std::string unpack_wheel(const std::string& wheel, const std::string& folder,
                         const Surroundings& where) {
  const std::string typed = where.variable("CONDACUDA_WHEEL_LIMIT");
  const auto limit = parse_memory(typed.empty() ? "16G" : typed);
  if (!limit) throw invalid_setting("CONDACUDA_WHEEL_LIMIT", typed, "a size such as 20G");
  const os::Outcome outcome =
      os::run({{"python3", "-I", "-c", unpack_code, wheel, folder, std::to_string(*limit)},
               where.environment,
               os::Timeout::compiler});
  if (outcome.ok()) return {};
  return outcome.output.empty() ? "python3, which unpacks wheels, " + outcome.describe()
                                : lines_of(outcome.output).back();
}

bool may_be_binary(const std::string& path) {
  const std::string name = os::file_name(path);
  return contains(name, ".so") || ends_with(name, ".a") || ends_with(name, ".o") ||
         !contains(name, ".") || os::is_program(path);
}

bool is_binary(const std::string& path) {
  try {
    const os::Bytes bytes(path);
    return is_elf(bytes) || is_archive(bytes);
  } catch (const std::runtime_error&) {
    return true;  // Reading it again will say why.
  }
}

/// Links are left out, since each leads to a file that is there or out of the folder.
Strings files_under(const std::string& top) {
  namespace fs = std::filesystem;
  // What a build or an installer keeps for itself.
  const Strings skipped{"CMakeFiles", "CondaCUDA", "__pycache__", ".git",   "stubs",
                        "conda-meta", "pkgs",      "include",     "sysroot"};
  Strings files;
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(top, fs::directory_options::skip_permission_denied, error),
       end;
       entry != end; entry.increment(error)) {
    const std::string path = entry->path();
    if (entry->is_symlink(error)) continue;
    if (entry->is_directory(error)) {
      if (is_one_of(os::file_name(path), skipped)) entry.disable_recursion_pending();
    } else if (ends_with(path, ".whl")
                   ? site_of(path).empty() && !contains(path, "/ensurepip/")
                   : entry->is_regular_file(error) && may_be_binary(path) && is_binary(path)) {
      files.push_back(path);
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

/// Looks each file up in the records of pip and of conda.
void find_packages(std::vector<Subject>& subjects, const std::string& top) {
  std::map<std::string, Subject*, std::less<>> by_path;
  Strings sites;
  for (auto& subject : subjects) {
    by_path[subject.path] = &subject;
    const std::string site = site_of(subject.path);
    add_unique(sites, site);
    if (!site.empty()) subject.package = before(before(after(subject.path, site + "/"), "/"), ".");
  }
  const auto claim = [&](const std::string& record, const std::string& base,
                         const std::string& package) {
    for (const auto& word : split(os::read_if_present(record), "\",\n")) {
      const auto subject = contains(word, ".so") || !contains(word, ".") || ends_with(word, ".a")
                               ? by_path.find(base + "/" + word)
                               : by_path.end();
      if (subject != by_path.end()) subject->second->package = package;
    }
  };
  for (std::string prefix = top; prefix.size() > 1; prefix = os::parent(prefix)) {
    for (const auto& package : installed_packages(prefix))
      claim(package.record, prefix, package_family(package.name));
  }
  for (const auto& site : sites) {
    for (const auto& name : os::names_in(site)) {
      if (ends_with(name, ".dist-info"))
        claim(site + "/" + name + "/RECORD", site, replace_all(before(name, "-"), "_", "-"));
    }
  }
}

}  // namespace

Decision<std::vector<Subject>> gather_files(const Strings& paths, const Surroundings& where,
                                            const std::string& scratch) {
  Decision<std::vector<Subject>> gathered;
  const auto add_wheel = [&](const std::string& wheel) {
    const std::string folder = scratch + "/" + digest(wheel) + "/site-packages";
    const std::string failure = unpack_wheel(wheel, folder, where);
    if (!failure.empty())
      gathered.findings.push_back({Code::file_unreadable,
                                   Severity::error,
                                   wheel + " was not checked\n" + failure,
                                   {"give a whole wheel, and have python3 on PATH", {}}});
    for (const auto& file : failure.empty() ? files_under(folder) : Strings())
      gathered.value.push_back({file, wheel + after(file, folder), false, ""});
  };
  for (const auto& typed : paths) {
    const std::string path = where.path(typed);
    const bool is_folder = os::is_folder(path);
    std::vector<Subject> found;
    for (const auto& file : is_folder ? files_under(path) : Strings{path}) {
      if (ends_with(file, ".whl")) {
        add_wheel(file);
      } else {
        found.push_back({file, file, !is_folder, ""});
      }
    }
    if (is_folder) find_packages(found, path);
    append(gathered.value, found);
  }
  return gathered;
}

}  // namespace condacuda
