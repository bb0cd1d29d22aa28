#include "os/cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <stdexcept>
#include <tuple>

#include "os/files.hpp"
#include "os/system.hpp"

namespace condacuda::os {
namespace {

// The cache holds programs that we run, so nobody else may be able to write to it.
std::string why_unusable(const std::string& folder) {
  if (folder.find_first_of(";:,$\"`\\") != std::string::npos)
    return "nvcc cannot work under a path such as " + folder;
  try {
    make_folder(parent(folder));
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  mkdir(folder.c_str(), 0700);
  struct stat status{};
  if (stat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode))
    return "cannot make the folder " + folder;
  if (status.st_uid != geteuid()) return folder + " belongs to another user";
  if ((status.st_mode & (S_IWGRP | S_IWOTH)) != 0) return "other users can write to " + folder;
  return is_writable(folder) ? "" : folder + " is read-only";
}

void make_private(const std::string& folder) { mkdir(folder.c_str(), 0700); }

}  // namespace

Cache::Cache(const std::string& preferred, const std::string& fallback, std::uintmax_t limit)
    : problem_(preferred.empty() ? "" : why_unusable(preferred)),
      machine_(processor() + glibc_version() + stamp(own_executable())),
      limit_(limit) {
  folder_ = preferred.empty() || !problem_.empty() ? fallback : preferred;
  if (folder_.empty()) {
    folder_ = std::filesystem::temp_directory_path() / ("condacuda-" + std::to_string(geteuid()));
    if (const auto why = why_unusable(folder_); !why.empty()) throw std::runtime_error(why);
  }
  make_folder(folder_);
  for (const char* part : {"/results", "/homes"}) make_private(folder_ + part);
}

std::string Cache::entry_path(const Strings& key) const {
  return folder_ + "/results/" + digest(machine_ + join(key, "\x1f"));
}

// An entry is its own checksum, a "stamp path" line for each input, an empty line and the value.
std::optional<std::string> Cache::load(const Strings& key) const {
  const std::string path = entry_path(key);
  const std::string entry = read_if_present(path);
  const std::string body = after(entry, "\n");
  if (before(entry, "\n") != digest(body)) return std::nullopt;
  for (const auto& line : lines_of(before(body, "\n\n"))) {
    if (stamp(after(line, " ")) != before(line, " ")) return std::nullopt;
  }
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return after(body, "\n\n");
}

void Cache::store(const Strings& key, std::string_view value, const Strings& inputs) const {
  std::string body = "\n";
  for (const auto& input : inputs) {
    if (!input.empty()) body += stamp(input) + " " + input + "\n";
  }
  body += "\n";
  body += value;
  if (body.size() > limit_) return;
  try {
    write_file(entry_path(key), digest(body) + "\n" + body);
  } catch (const std::runtime_error&) {
    return;  // A full disk costs time, nothing else.
  }
  evict();
}

Outcome Cache::ask(const Strings& arguments, const Variables& environment, Strings inputs) const {
  if (auto known = load(arguments)) return {Outcome::Ending::exited, 0, std::move(*known)};
  Outcome outcome = run_tool(arguments, environment);
  inputs.push_back(arguments.at(0));
  if (outcome.ok()) store(arguments, outcome.output, inputs);
  return outcome;
}

// Least recently used first. "homes" stays: it holds only links, and build folders name them.
void Cache::evict() const {
  std::vector<std::tuple<long, long, std::uintmax_t, std::string>> entries;
  std::uintmax_t total = 0;
  for (const char* part : {"/results", "/probes"}) {
    for (const auto& path : paths_in(folder_ + part)) {
      struct stat status{};
      if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
      const auto size = static_cast<std::uintmax_t>(status.st_size);
      total += size;
      if (size > 0 && !starts_with(real_path(path), own_executable())) {
        entries.emplace_back(status.st_mtim.tv_sec, status.st_mtim.tv_nsec, size, path);
      }
    }
  }
  // Only a killed run leaves its work folder behind.
  for (const auto& path : paths_in(folder_ + "/work")) {
    struct stat status{};
    if (stat(path.c_str(), &status) == 0 &&
        std::time(nullptr) - status.st_mtim.tv_sec > 7L * 24 * 3600)
      remove_tree(path);
  }
  std::sort(entries.begin(), entries.end());
  for (const auto& [seconds, nanoseconds, size, path] : entries) {
    if (total <= limit_) break;
    unlink(path.c_str());
    total -= size;
  }
}

}  // namespace condacuda::os
