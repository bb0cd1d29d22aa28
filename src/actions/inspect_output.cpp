#include "actions/inspect_output.hpp"

#include <iomanip>

#include "report/json.hpp"
#include "report/report.hpp"
#include "text/json.hpp"

namespace condacuda {

namespace {

Variables cuda_libraries(const InspectedFile& file) {
  Variables libraries;
  for (const auto& [name, path] : file.load.libraries) {
    if (is_cuda_library(name) || name == "libcuda.so.1") libraries[name] = path;
  }
  return libraries;
}

Strings targets_of(const GpuCode& code, bool Architecture::* form) {
  Strings targets;
  for (const auto& architecture : code.architectures()) {
    if (architecture.*form) targets.push_back(architecture.target());
  }
  return targets;
}

std::string code_line(const GpuCode& code) {
  Strings parts;
  for (const auto& [label, targets] :
       {std::pair("machine code ", targets_of(code, &Architecture::real)),
        {"PTX ", targets_of(code, &Architecture::ptx)},
        {"link-time code ", code.link_time()}}) {
    if (!targets.empty()) parts.push_back(label + join(targets, " "));
  }
  return join(parts, "; ");
}

Json file_json(const InspectedFile& file, const std::vector<GpuKind>& gpus) {
  Json json;
  json["path"] = file.subject.shown;
  json["package"] = file.subject.package.empty() ? Json() : Json(file.subject.package);
  json["string_abi"] = file.abi;
  json["needs"] = file.binary.needs;
  json["run_path"] = file.binary.run_path;
  json["run_path_beats_environment"] = !file.binary.weak_run_path;
  json["cuda_libraries"] = Json::object();
  for (const auto& [name, path] : cuda_libraries(file))
    json["cuda_libraries"][name] = path.empty() ? Json() : Json(path);
  json["machine_code"] = targets_of(file.code, &Architecture::real);
  json["ptx"] = targets_of(file.code, &Architecture::ptx);
  json["link_time_code"] = file.code.link_time();
  json["verdicts"] = Json::array();
  for (std::size_t i = 0; i < file.verdicts.size(); ++i) {
    Json& entry = json["verdicts"].emplace_back();
    entry["compute_capability"] = capability_text(gpus[i].capability);
    entry["driver_cuda_version"] = gpus[i].driver;
    entry["verdict"] = file.verdicts[i].word();
    entry["reason"] = file.verdicts[i].reason;
  }
  return json;
}

Strings file_lines(const InspectedFile& file, const std::vector<GpuKind>& gpus) {
  const Binary& binary = file.binary;
  Strings needs;
  for (const auto& [family, version] : binary.needs) needs.push_back(family + "_" + version.str());
  Strings lines{binary.path, "  std::string ABI: " + file.abi};
  if (!needs.empty()) lines.push_back("  needs: " + join(needs, ", "));
  if (!binary.needed.empty())
    lines.push_back((binary.weak_run_path ? "  RUNPATH: " : "  RPATH: ") +
                    (binary.run_path.empty() ? "none" : join(binary.run_path, ":")));
  for (const auto& [name, path] : cuda_libraries(file))
    lines.push_back("  " + name + " => " + (path.empty() ? "not found" : path));
  lines.push_back("  GPU code: " + (file.code.containers.empty() ? "none" : code_line(file.code)));
  for (std::size_t i = 0; i < file.verdicts.size(); ++i) {
    const Verdict& verdict = file.verdicts[i];
    lines.push_back(
        trim("on " + gpus[i].title() + (verdict.fails() ? ": fails: " : ": runs ") + verdict.reason)
            .insert(0, "  "));
  }
  return lines;
}

/// A row for each package or file with GPU code, those that fail first, and a column for each GPU.
Strings table_lines(const Inspection& inspection) {
  constexpr std::size_t most_rows = 24;
  std::vector<const InspectedFile*> files = headline_files(inspection);
  files.erase(std::remove_if(files.begin(), files.end(),
                             [](const InspectedFile* file) { return file->subject.is_named; }),
              files.end());
  std::stable_partition(files.begin(), files.end(), [](const InspectedFile* file) {
    return any_in(file->verdicts, std::mem_fn(&Verdict::fails));
  });
  std::vector<Strings> rows{{""}};
  for (const auto& gpu : inspection.gpus) rows[0].push_back(gpu.title());
  rows[0].emplace_back("GPU code");
  for (const InspectedFile* file : files) {
    if (rows.size() > most_rows) break;
    Strings& row =
        rows.emplace_back(1, file->subject.package.empty() ? os::file_name(file->subject.path)
                                                           : file->subject.package);
    for (const auto& verdict : file->verdicts) row.push_back(verdict.word());
    row.push_back(code_line(file->code));
  }
  std::vector<std::size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size() + 2);
  }
  Strings lines;
  for (const auto& row : files.empty() ? std::vector<Strings>() : rows) {
    std::string& line = lines.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i)
      line += row[i] + std::string(i + 1 < row.size() ? widths[i] - row[i].size() : 0, ' ');
  }
  if (files.size() > most_rows)
    lines.push_back("and " + std::to_string(files.size() - most_rows) + " more; --json has all");
  return lines;
}

Report inspection_report(const Inspection& inspection) {
  Report report{{}, inspection.findings, false};
  std::size_t named = 0;
  std::size_t with_code = 0;
  for (const auto& file : inspection.files) {
    named += file.subject.is_named ? 1 : 0;
    with_code += file.code.containers.empty() ? 0 : 1;
    if (file.subject.is_named) append(report.summary, file_lines(file, inspection.gpus));
  }
  append(report.summary, table_lines(inspection));
  if (named != inspection.files_seen || named == 0)
    report.summary.push_back("Looked at " + count_of(inspection.files_seen, "file") +
                             ", of which " + std::to_string(with_code) + " with GPU code");
  if (with_code > 0 && inspection.gpus.empty())
    report.summary.emplace_back(
        "There is no GPU here to judge against; name some with --gpus or --target-machines");
  return report;
}

}  // namespace

std::string inspection_document(const Inspection& inspection) {
  Json facts;
  facts["files"] = Json::array();
  for (const auto& file : inspection.files)
    facts["files"].push_back(file_json(file, inspection.gpus));
  return dump_json(report_json(inspection_report(inspection), facts), 2) + "\n";
}

std::string inspection_text(const Inspection& inspection, bool colour) {
  return render_text(inspection_report(inspection), colour);
}

}  // namespace condacuda
