#include "actions/inspect.hpp"

#include "checks/abi.hpp"
#include "checks/audit.hpp"
#include "os/files.hpp"
#include "report/json.hpp"
#include "text/quoting.hpp"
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
    if (!owner) continue;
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

Variables cuda_libraries(const InspectedFile& inspection) {
  Variables libraries;
  for (const auto& [name, path] : inspection.load.libraries) {
    if (is_cuda_library(name) || name == "libcuda.so.1") libraries[name] = path;
  }
  return libraries;
}

Json file_json(const InspectedFile& inspection) {
  Json json;
  json["path"] = inspection.binary.path;
  json["string_abi"] = inspection.abi;
  json["needs"] = inspection.binary.needs;
  json["run_path"] = inspection.binary.run_path;
  json["run_path_beats_environment"] = !inspection.binary.weak_run_path;
  json["cuda_libraries"] = Json::object();
  for (const auto& [name, path] : cuda_libraries(inspection))
    json["cuda_libraries"][name] = path.empty() ? Json() : Json(path);
  return json;
}

std::string file_text(const InspectedFile& inspection) {
  const Binary& binary = inspection.binary;
  Strings needs;
  for (const auto& [family, version] : binary.needs) needs.push_back(family + "_" + version.str());
  std::string text = binary.path + "\n  std::string ABI: " + inspection.abi + "\n";
  if (!needs.empty()) text += "  needs: " + join(needs, ", ") + "\n";
  if (!binary.is_archive)
    text += std::string(binary.weak_run_path ? "  RUNPATH: " : "  RPATH: ") +
            (binary.run_path.empty() ? "none" : join(binary.run_path, ":")) + "\n";
  if (binary.has_audit)
    text += "  libraries: not checked, since loading it would run its audit module\n";
  for (const auto& [name, path] : cuda_libraries(inspection))
    text += "  " + name + " => " + (path.empty() ? "not found" : path) + "\n";
  return printable(text);
}

}  // namespace

Inspection inspect_files(const Request& request, const Strings& paths, bool toolkit_is_named) {
  const Surroundings& where = request.where;
  const Workspace work(request.cache);
  std::optional<Toolkit> toolkit;
  if (toolkit_is_named) toolkit = choose_toolkit(request.toolkit, where).value.toolkit;
  const Strings compilers =
      compilers_in_prefix(toolkit ? toolkit->root : where.variable("CONDA_PREFIX"), where.target);
  const Binutils tools(where.environment, compilers.empty() ? "" : compilers.front(), work.cache);
  Inspection inspection;
  Findings findings;
  for (const auto& path : paths) {
    Binary binary = tools.describe(where.path(path));
    const Symbols symbols = binary.unreadable.empty() ? tools.symbols(binary.path) : Symbols();
    binary.unreadable += symbols.unreadable;
    if (!binary.unreadable.empty()) {
      findings.push_back(unreadable_binary(binary));
      continue;
    }
    const std::string other = binary.other_machine(where.target);
    if (!other.empty()) findings.push_back(not_traced(binary, other));
    const InspectedFile file{
        binary, string_abi(symbols, binary.is_program),
        other.empty() ? trace_loading(binary, where.environment) : LoadResult()};
    append(findings, check_run_path(binary));
    append(findings, check_loading(binary, file.load));
    append(findings, audit_loaded(file, where, toolkit));
    inspection.files.push_back(file);
  }
  inspection.findings = demoted(findings, request.ignored);
  return inspection;
}

std::string inspection_document(const Inspection& inspection) {
  Json json;
  json["schema"] = report_schema;
  json["ok"] = !has_error(inspection.findings);
  json["files"] = Json::array();
  for (const auto& file : inspection.files) json["files"].push_back(file_json(file));
  json["findings"] = inspection.findings;
  return dump_json(json, 2) + "\n";
}

std::string inspection_text(const Inspection& inspection, bool colour) {
  std::string text;
  for (const auto& file : inspection.files) text += file_text(file);
  return text + render_findings(inspection.findings, colour);
}

}  // namespace condacuda
