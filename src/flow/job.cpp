#include "flow/job.hpp"

namespace condacuda {

Job::Job(Request asked, const std::string& work_folder)
    : request(std::move(asked)),
      cache(request.cache_dir, work_folder.empty() ? "" : work_folder + "/cache",
            request.cache_limit),
      folder(work_folder) {
  // In the cache rather than /tmp, which a launcher's nodes would not see.
  if (folder.empty()) folder = scratch_.emplace(cache.folder() + "/work").path();
}

bool Job::record(Plan& plan, Findings findings) const {
  demote(findings, request.ignore);
  append(plan.findings, findings);
  return plan.ok();
}

std::string Job::keep_log(const std::string& name, const std::string& text) const {
  std::string path = scratch_ ? cache.folder() + "/results/" + name + "-" + digest(text) + ".log"
                              : folder + "/" + name + ".log";
  os::write_file(path, text);
  return path;
}

}  // namespace condacuda
