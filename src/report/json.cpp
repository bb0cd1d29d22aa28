#include "report/json.hpp"

#include <stdexcept>

#include "os/files.hpp"
#include "text/captured.hpp"

namespace condacuda {

void to_json(Json& json, const Finding& finding) {
  json["code"] = name_of(finding.code);
  json["severity"] = name_of(finding.severity);
  json["message"] = finding.message;
  json["fix"]["text"] = finding.fix.text;
  if (!finding.fix.command.empty()) json["fix"]["command"] = finding.fix.command;
  if (!finding.fix.alternative.empty()) json["fix"]["alternative"] = finding.fix.alternative;
}

void from_json(const Json& json, Finding& finding) {
  const auto code = json.at("code").get<std::string>();
  const auto known = code_named(code);
  if (!known) throw std::runtime_error("unknown finding code '" + code + "'");
  finding.code = *known;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    if (json.at("severity") == name_of(severity)) finding.severity = severity;
  }
  json.at("message").get_to(finding.message);
  json.at("fix").at("text").get_to(finding.fix.text);
  finding.fix.command = json.at("fix").value("command", Strings());
  finding.fix.alternative = json.at("fix").value("alternative", "");
}

Json report_json(const Report& report, const Json& facts) {
  Json json;
  json["schema"] = report_schema;
  json["ok"] = report.ok();
  json["condacuda"] = CONDACUDA_VERSION;
  for (const auto& fact : facts.items()) json[fact.key()] = fact.value();
  json["device_validated"] = report.device_validated;
  json["summary"] = report.summary;
  json["findings"] = report.findings;
  return json;
}

Report report_from_json(const Json& json) {
  return {json.value("summary", Strings()), json.at("findings").get<Findings>(),
          json.value("device_validated", false)};
}

std::vector<Json> read_reports(const std::string& path) {
  const auto refusal = [&](const std::string& why) {
    return Stop(Code::file_unreadable, path + " is not a CondaCUDA report\n" + why,
                {"give the standard output of `condacuda query --json` or `doctor --json`, whole "
                 "and as UTF-8",
                 {}});
  };
  std::vector<Json> reports;
  try {
    for (const auto& text : documents_in(os::read_file_or_pipe(path)))
      reports.push_back(parse_json(text));
  } catch (const std::runtime_error& error) {
    throw refusal(error.what());
  }
  for (Json& json : reports) {
    if (!json.is_object() || !json["schema"].is_number_integer())
      throw refusal("it has no schema number");
    if (json["schema"] == report_schema) continue;
    throw Stop(Code::file_unreadable,
               path + " has schema " + dump_json(json["schema"]) + ", and this CondaCUDA reads " +
                   std::to_string(report_schema),
               {"update CondaCUDA, or save the file again with this version", {}});
  }
  return reports;
}

Report read_report(const std::string& path) {
  const std::vector<Json> reports = read_reports(path);
  try {
    if (reports.size() > 1)
      throw std::runtime_error("it holds " + count_of(reports.size(), "report"));
    return report_from_json(reports.at(0));
  } catch (const std::exception& error) {
    throw Stop(
        Code::file_unreadable, path + " is not a CondaCUDA report\n" + error.what(),
        {"give a build folder's CondaCUDA/report.json, or the output of one `doctor --json`", {}});
  }
}

}  // namespace condacuda
