#include "actions/inspect.hpp"

#include <stdexcept>

#include "checks/abi.hpp"
#include "checks/machines.hpp"
#include "checks/symbols.hpp"
#include "host/linker.hpp"
#include "toolkit/wheels.hpp"

namespace condacuda {

namespace {

/// The toolkit that a library is part of. A wheel counts as a toolkit of its release.
std::optional<Toolkit> owner_of(const std::string& library, const Surroundings& where) {
  const std::string folder = os::parent(os::real_path(library));
  if (auto toolkit = toolkit_at(folder, where.environment, where.target)) return toolkit;
  Toolkit wheel{os::parent(folder)};
  wheel.version = wheel_release(library);
  return wheel.version.known() ? std::optional(wheel) : std::nullopt;
}

Findings audit_loaded(const InspectedFile& inspection, const Surroundings& where,
                      const std::optional<Toolkit>& named) {
  std::optional<Toolkit> toolkit = named;
  std::vector<Resolved> files;
  for (const auto& file : cuda_files_in(inspection.load)) {
    const auto owner = owner_of(file.path, where);
    if (!owner && !named) continue;
    // cuDNN's and NCCL's wheels tell only the major.
    if (!toolkit || (!named && toolkit->version.parts.size() < 2)) toolkit = owner;
    files.push_back(file);
  }
  if (!toolkit) return {};
  return audit(files, {*toolkit, {}, {{"LD_LIBRARY_PATH", where.variable("LD_LIBRARY_PATH")}}});
}

Finding not_traced(const Binary& binary, const std::string& machine) {
  return {Code::unsupported_platform,
          Severity::warning,
          "the libraries of " + os::file_name(binary.path) + " were not checked\nit is for " +
              machine + ", and this machine is " + Target::named().elf_machine(),
          {"inspect it on a machine of its own kind", {}}};
}

bool has_to_do_with_cuda(const InspectedFile& file) {
  return !file.code.containers.empty() || any_in(file.binary.needed, [](const std::string& name) {
    return is_cuda_library(name) || is_driver_library(name) || starts_with(name, "libtorch") ||
           starts_with(name, "libc10");
  });
}

/// What Python code would load for an extension: first from the files at hand, then from where
/// they are or would be installed.
Variables spare_libraries(const std::vector<Subject>& subjects, const PythonEnvironment& python) {
  Strings sites;
  Variables libraries;
  for (const auto& subject : subjects) {
    if (site_of(subject.path).empty()) continue;
    add_unique(sites, site_of(subject.path));
    libraries.emplace(os::file_name(subject.path), subject.path);
  }
  if (any_in(subjects, [](const Subject& subject) { return subject.shown != subject.path; }))
    append(sites, python.sites);
  libraries.merge(package_libraries(sites));
  return libraries;
}

class Inspector {
 public:
  Inspector(const Request& request, const InspectQuery& query, const std::vector<Subject>& subjects,
            const Variables& loaded)
      : where_(request.where),
        loader_(where_.environment, loaded, spare_libraries(subjects, request.frameworks.python)) {
    if (query.toolkit_is_named) toolkit_ = choose_toolkit(request.toolkit, where_).value.toolkit;
  }

  /// Nothing for a file that is of no interest, or cannot be read.
  Decision<std::optional<InspectedFile>> inspect(const Subject& subject) {
    InspectedFile file{subject, read_binary(subject.path)};
    try {
      if (!file.binary.unreadable.empty()) throw std::runtime_error(file.binary.unreadable);
      file.code = read_gpu_code(subject.path);
      if (!subject.is_named && !has_to_do_with_cuda(file)) return {};
      if (subject.is_named)
        file.abi = string_abi(read_symbols(subject.path), file.binary.is_program);
      for (const auto& name : file.binary.needed) {
        if (starts_with(name, "libcudart.so."))
          file.code.cuda_major =
              std::max(file.code.cuda_major, Version::parse_prefix(after(name, ".so.")).major());
      }
      const std::string other = file.binary.other_machine(where_.target);
      if (!other.empty()) return {file, {not_traced(file.binary, other)}};
      if (!file.binary.needed.empty()) file.load = loader_.load(file.binary);
      return {file, check_load(file)};
    } catch (const std::runtime_error& error) {
      return {std::nullopt, {unreadable_binary({subject.shown, error.what()})}};
    }
  }

 private:
  Findings check_load(const InspectedFile& file) {
    const Binary& binary = file.binary;
    const bool is_own = file.subject.package.empty();
    Findings findings;
    for (auto finding : check_loading(binary, file.load)) {
      // A package has plug-ins for libraries that need not be there, and a wheel's come when it is
      // installed.
      if (finding.code == Code::library_not_found && file.load.failure.empty() &&
          !site_of(binary.path).empty())
        finding.severity = std::max(finding.severity, Severity::warning);
      if (is_own || finding.code != Code::library_not_found || !file.load.failure.empty())
        findings.push_back(finding);
    }
    if (!binary.needed.empty() && file.load.failure.empty())
      append(findings,
             check_symbols(binary, file.load, loader_.missing_symbols(binary, file.load), !is_own));
    if (!is_own) return findings;
    append(findings, check_run_path(binary));
    append(findings, audit_loaded(file, where_, toolkit_));
    if (toolkit_ && binary.is_archive)
      append(findings, check_code_release(binary.path, file.code, *toolkit_));
    return findings;
  }

  const Surroundings& where_;
  LoaderModel loader_;
  std::optional<Toolkit> toolkit_;
};

Decision<std::vector<GpuKind>> gpus_to_judge(const Request& request, const InspectQuery& query,
                                             const Workspace& work) {
  Decision<std::vector<GpuKind>> gpus;
  for (const int capability : query.gpus) gpus.value.push_back({capability, {}});
  if (!query.gpus.empty() && request.gpus.target_machines.empty() && request.gpus.launcher.empty())
    return gpus;
  const Machines machines = GpuListing(request.gpus, request.where).finish(work.folder).all();
  append(gpus.value, gpu_kinds(machines));
  // A GPU that was asked for and not reached must not pass for one that runs everything.
  for (const auto& finding : request.gpus.launcher.empty() && !request.gpus.required()
                                 ? Findings()
                                 : check_machines(machines, {true}))
    gpus.findings.push_back(finding);
  return gpus;
}

Findings check_verdicts(const Inspection& inspection, bool gpus_are_named) {
  Findings findings;
  for (const InspectedFile* file : headline_files(inspection)) {
    const Subject& subject = file->subject;
    const std::string name = os::file_name(subject.path);
    for (std::size_t i = 0; i < file->verdicts.size(); ++i) {
      if (file->verdicts[i].fails()) {
        findings.push_back(
            verdict_finding(subject.package.empty() ? name : subject.package + " (" + name + ")",
                            inspection.gpus[i], file->verdicts[i], gpus_are_named,
                            subject.package.empty() && site_of(subject.shown).empty()));
      }
    }
  }
  return findings;
}

}  // namespace

std::vector<const InspectedFile*> headline_files(const Inspection& inspection) {
  std::vector<const InspectedFile*> files;
  std::map<std::string, const InspectedFile*> largest;
  for (const auto& file : inspection.files) {
    if (file.code.containers.empty()) continue;
    const InspectedFile*& best = largest[file.subject.package];
    if (file.subject.package.empty()) files.push_back(&file);
    if (best == nullptr || best->code.bytes < file.code.bytes) best = &file;
  }
  for (const auto& [package, file] : largest) {
    if (!package.empty()) files.push_back(file);
  }
  return files;
}

Inspection inspect_files(const Request& request, const InspectQuery& query) {
  const Workspace work(request.cache);
  const auto [gpus, gpu_findings] = gpus_to_judge(request, query, work);
  auto [subjects, findings] = gather_files(query.paths, request.where, work.folder);
  append(findings, gpu_findings);
  const Torch torch =
      request.frameworks.wants_torch ? require_torch(request.frameworks.python) : Torch();
  Inspector inspector(request, query, subjects, torch.libraries());
  Inspection inspection{gpus, {}, subjects.size(), {}};
  std::size_t done = 0;
  for (const auto& subject : subjects) {
    query.progress(done++, subjects.size());
    auto [file, found] = inspector.inspect(subject);
    append(findings, found);
    if (!file) continue;
    if (torch.found() && subject.package.empty())
      append(findings, check_extension(file->binary, file->code, torch));
    const bool chooses = !subject.package.empty() || !site_of(subject.shown).empty() ||
                         is_cuda_library(subject.path);
    for (const auto& gpu : file->code.containers.empty() ? std::vector<GpuKind>() : gpus)
      file->verdicts.push_back(judge_code(file->code, gpu, chooses));
    inspection.files.push_back(std::move(*file));
  }
  query.progress(done, done);
  append(findings,
         check_verdicts(inspection, !query.gpus.empty() || !request.gpus.target_machines.empty() ||
                                        !request.gpus.launcher.empty()));
  inspection.findings = demoted(findings, request.ignored);
  return inspection;
}

}  // namespace condacuda
