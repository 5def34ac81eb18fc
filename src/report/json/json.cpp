#include "report/json/json.hpp"

#include <cmath>
#include <set>

#include "base/errors.hpp"
#include "record/ledger.hpp"
#include "report/json/finding_fields.hpp"

namespace fprofdoctor::report {

template <class Fields>
void describe(Fields& fields, record::Ledger::Part& part) {
  fields.field("name", part.name);
  fields.field("seconds", part.seconds);
}

template <class Fields>
void describe(Fields& fields, record::Ledger::Entry& entry) {
  // The first schema's libraries need not say what they are.
  if (Fields::reads) entry.kind = record::Ledger::Kind::library;
  fields.field("kind", entry.kind);
  fields.field("name", entry.name);
  fields.field("seconds", entry.seconds);
  fields.field("parts", entry.parts);
}

template <class Fields>
void describe(Fields& fields, record::Ledger& ledger) {
  fields.field("wall", ledger.wall);
  fields.field("cpu", ledger.cpu);
  fields.field("sampled", ledger.sampled);
  std::vector<record::Ledger::Entry> libraries = ledger.entries;
  std::erase_if(libraries,
                [](const record::Ledger::Entry& entry) { return entry.kind != record::Ledger::Kind::library; });
  fields.field("libraries", libraries);
  if (Fields::reads) std::tie(ledger.whole, ledger.entries) = std::tie(ledger.wall, libraries);
  fields.field("whole", ledger.whole);
  fields.field("ledger", ledger.entries);
  fields.field("ticks", ledger.ticks);
  fields.derived("error", ledger.error_seconds());
  fields.field("kernel", ledger.kernel);
  fields.field("kernel_in_rows", ledger.kernel_in_rows);
  fields.null_if_empty("not_seen", ledger.blind_because);
}

template <class Fields>
void describe(Fields& fields, NextStep& step) {
  fields.left_out_if_empty("command", step.command);
  fields.left_out_if_empty("question", step.question);
  fields.field("why", step.why);
}

template <class Fields>
void describe(Fields& fields, Stage& stage) {
  fields.field("status", stage.status);
  fields.field("text", stage.text);
}

template <class Fields>
void describe(Fields& fields, CheckResult& check) {
  fields.field("id", check.id);
  fields.field("status", check.status);
  fields.field("reason", check.reason);
  fields.left_out_if_empty("doctors_fault", check.is_doctors_fault);
}

template <class Fields>
void describe(Fields& fields, CompilerRow& row) {
  fields.field("path", row.path);
  fields.field("language", row.language);
  fields.null_if_empty("version", row.version);
  fields.null_if_empty("target", row.target);
  fields.field("installation", row.installation);
  fields.null_if_empty("distribution", row.distribution);
  fields.field("examined", row.examined);
  fields.null_if_empty("result", row.result);
}

template <class Fields>
void describe(Fields& fields, Detail& detail) {
  fields.field("title", detail.title);
  fields.field("lines", detail.lines);
}

template <class Fields>
void describe(Fields& fields, Report& report) {
  fields.derived("schema", json_schema);
  fields.field("verdict", report.verdict);
  fields.null_if_empty("scope", report.scope);
  fields.field("next", report.next);
  fields.field("subject", report.subject);
  fields.field("choices", report.choices);
  fields.field("stages", report.stages);
  fields.field("findings", report.findings);
  fields.field("combined_fix", report.combined_fix);
  fields.field("checks", report.checks);
  fields.field("compilers", report.compilers);
  fields.field("details", report.details);
  fields.field("commands", report.commands);
  fields.field("invocation", report.invocation);
  fields.field("shell", report.shell);
  fields.left_out_if_empty("time", report.ledger);
  fields.left_out_if_empty("recipe", report.recipe);
  if (!report.recipe.empty()) fields.field("programs", report.programs);
  fields.left_out_if_empty("log", report.log);
  fields.left_out_if_empty("reply", report.is_reply);
}

std::string render_json(const Report& report) { return json_text(report); }

std::optional<Report> read_stored_report(std::string_view text, const std::string& file) {
  if (!trim(text).starts_with('{') || !contains(text, "\"schema\"") || !contains(text, "\"verdict\""))
    return std::nullopt;
  try {
    // The ordered kind takes time by the square of an object's keys.
    const auto json = nlohmann::json::parse(text);
    if (json.at("schema").get<int>() > json_schema)
      throw std::invalid_argument("it is from a later version of fprofdoctor");
    Report report;
    FieldReader::from_json(json, report);
    // The renderers follow causes to their symptoms, so each must come before its symptom, and only once.
    std::set<CheckId> seen;
    for (Finding& finding : report.findings) {
      if (!seen.contains(finding.caused_by)) finding.caused_by = {};
      if (finding.id.empty() || !seen.insert(finding.id).second || seen.size() > 1000)
        throw std::invalid_argument("a finding has no id of its own");
    }
    return report;
  } catch (const std::exception& fault) {
    throw InputError(
        fmt::format("{} is a report that cannot be read: {}", file.empty() ? "the text" : file, fault.what()));
  }
}

}  // namespace fprofdoctor::report
