#include <iostream>

#include "checks/abi.hpp"
#include "checks/audit.hpp"
#include "cli/commands.hpp"
#include "report/json.hpp"
#include "text/quoting.hpp"

namespace condacuda {
namespace {

struct Inspection {
  Binary binary;
  std::string abi;
  LoadResult load;
};

/// With no toolkit named, the file's CUDA libraries must at least agree with each other.
Findings audit_loaded(const Inspection& inspection, const Request& request,
                      std::optional<Toolkit> toolkit) {
  std::vector<Resolved> files;
  for (const auto& file : cuda_files_in(inspection.load)) {
    const auto owner = toolkit_at(os::parent(os::real_path(file.path)), request.where.environment,
                                  request.where.processor);
    if (!owner) continue;
    if (!toolkit) toolkit = owner;
    files.push_back(file);
  }
  return toolkit
             ? audit(files, {*toolkit,
                             {},
                             {{"LD_LIBRARY_PATH", request.from_environment("LD_LIBRARY_PATH")}}})
             : Findings();
}

Variables cuda_libraries(const Inspection& inspection) {
  Variables libraries;
  for (const auto& [name, path] : inspection.load.libraries) {
    if (is_cuda_library(name) || name == "libcuda.so.1") libraries[name] = path;
  }
  return libraries;
}

Json inspection_json(const Inspection& inspection) {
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

std::string inspection_text(const Inspection& inspection) {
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

int run_inspect(const Arguments& arguments) {
  const Job job(arguments.request(), "");
  const Request& request = job.request;
  std::optional<Toolkit> toolkit;
  if (arguments.has("env") || arguments.has("cuda"))
    toolkit = select_toolkit(request.wish, request.where).toolkit;
  const Strings compilers = compilers_in_prefix(
      toolkit ? toolkit->root : request.from_environment("CONDA_PREFIX"), request.where.processor);
  const Binutils tools(arguments.environment, compilers.empty() ? "" : compilers.front(),
                       job.cache);
  Findings findings;
  Json files = Json::array();
  std::string text;
  for (const auto& operand : arguments.operands) {
    const Binary binary = tools.describe(request.where.path(operand));
    if (!binary.unreadable.empty()) {
      findings.push_back(unreadable_binary(binary));
      continue;
    }
    const Inspection inspection{binary, string_abi(tools.symbols(binary.path)),
                                trace_loading(binary, arguments.environment)};
    append(findings, check_run_path(binary));
    append(findings, check_loading(binary, inspection.load));
    append(findings, audit_loaded(inspection, request, toolkit));
    files.push_back(inspection_json(inspection));
    text += inspection_text(inspection);
  }
  demote(findings, request.ignore);
  Json json;
  json["schema"] = report_schema;
  json["ok"] = !has_error(findings);
  json["files"] = files;
  json["findings"] = findings;
  std::cout << (arguments.has("json") ? dump_json(json, 2) + "\n"
                                      : text + render_findings(findings, arguments.colour()));
  return has_error(findings) ? 1 : 0;
}

}  // namespace

CommandSpec inspect_command() {
  std::vector<Option> options = toolkit_options();
  append(options, {{"ignore", "CODES", "Findings to demote to notes"}, json_option()});
  return {"inspect",
          "Show a binary's C++ ABI, its run path, and where its CUDA libraries resolve",
          "FILE...",
          options,
          {"condacuda inspect build/app", "condacuda inspect --env cuda12 libfoo.so libbar.a"},
          run_inspect};
}

}  // namespace condacuda
