#include "steps/workspace.hpp"

#include "os/files.hpp"
#include "text/quoting.hpp"

namespace condacuda {

Workspace::Workspace(const CacheSettings& settings, const std::string& work_folder)
    : cache(settings.folder, work_folder.empty() ? "" : work_folder + "/cache", settings.limit),
      folder(work_folder),
      data_folder_(settings.folder.empty() ? "" : settings.data_folder) {
  // In the cache rather than /tmp, which a launcher's nodes would not see.
  if (folder.empty()) folder = scratch_.emplace(cache.folder() + "/work").path();
}

std::string Workspace::keep_log(const std::string& name, const std::string& text) const {
  std::string path = scratch_ ? cache.folder() + "/results/" + name + "-" + digest(text) + ".log"
                              : folder + "/" + name + ".log";
  os::write_file(path, text);
  return path;
}

std::string Workspace::homes() const {
  const bool is_plain = shell_quote(data_folder_) == data_folder_;
  if (!data_folder_.empty() && (is_plain || !scratch_) && os::why_not_private(data_folder_).empty())
    return data_folder_ + "/homes";
  return (scratch_ ? os::private_temporary_folder() : folder) + "/homes";
}

Findings Workspace::findings() const {
  if (cache.problem().empty()) return {};
  return {{Code::cache_unusable,
           Severity::note,
           cache.problem() + ", so " + cache.folder() + " serves as the cache",
           {"set CONDACUDA_CACHE_DIR to a folder that only you can write to", {}}}};
}

}  // namespace condacuda
