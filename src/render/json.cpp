#include "render/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "render/wording.hpp"

namespace fprofdoctor {

namespace {

using Json = nlohmann::ordered_json;

/// In ASCII, so that no name can act on a terminal, and a file name that is not UTF-8 cannot spoil the document.
std::string dumped(const Json& json) { return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n"; }

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

template <class Item>
Json list_of(const std::vector<Item>& items, const auto& describe) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(describe(item));
  return list;
}

Json fix_json(const Fix& fix) {
  const auto flags = [&](Step step) {
    return Json{{"add", flags_changed(fix.changes, Change::Kind::add_flag, step)},
                {"remove", flags_changed(fix.changes, Change::Kind::remove_flag, step)}};
  };
  return {{"summary", fix.summary}, {"compile_flags", flags(Step::compile)}, {"link_flags", flags(Step::link)},
          {"snippet", fix.snippet}, {"verified", name_of(fix.verified)},     {"trial", or_null(fix.trial)}};
}

Json finding_json(const Finding& finding) {
  return {{"id", finding.id},
          {"severity", name_of(finding.severity)},
          {"confidence", name_of(finding.confidence)},
          {"caused_by", or_null(finding.caused_by)},
          {"summary", finding.summary},
          {"evidence", finding.evidence},
          {"fixes", list_of(finding.fixes, fix_json)}};
}

Json ledger_json(const Ledger& ledger) {
  const auto part_json = [](const Ledger::Part& part) { return Json{{"name", part.name}, {"seconds", part.seconds}}; };
  const auto entry_json = [&](const Ledger::Entry& entry) {
    return Json{{"kind", name_of(entry.kind)},
                {"name", entry.name},
                {"seconds", entry.seconds},
                {"parts", list_of(entry.parts, part_json)}};
  };
  std::vector<Ledger::Entry> libraries = ledger.entries;
  std::erase_if(libraries, [](const Ledger::Entry& entry) { return entry.kind != Ledger::Kind::library; });
  return {{"wall", ledger.wall},
          {"cpu", ledger.cpu},
          {"sampled", ledger.sampled},
          {"libraries", list_of(libraries, entry_json)},
          {"whole", ledger.whole},
          {"ledger", list_of(ledger.entries, entry_json)},
          {"ticks", ledger.ticks},
          {"error", ledger.error_seconds()},
          {"kernel", ledger.kernel},
          {"kernel_in_rows", list_of(ledger.kernel_in_rows, part_json)},
          {"not_seen", or_null(ledger.blind_because)}};
}

Json next_json(const NextStep& step) {
  return {step.command.empty() ? Json{"question", step.question} : Json{"command", step.command}, {"why", step.why}};
}

Json compiler_json(const CompilerRow& row) {
  return {{"path", row.path},
          {"language", row.language},
          {"version", or_null(row.version)},
          {"target", or_null(row.target)},
          {"installation", row.installation},
          {"distribution", or_null(row.distribution)},
          {"examined", row.examined},
          {"result", or_null(row.result)}};
}

}  // namespace

std::string render_json(const Report& report) {
  Json json{
      {"schema", json_schema},
      {"verdict", name_of(report.verdict)},
      {"scope", or_null(report.scope)},
      {"next", list_of(report.next, next_json)},
      {"subject", report.subject},
      {"choices", report.choices},
      {"stages",
       list_of(report.stages,
               [](const Stage& stage) { return Json{{"status", name_of(stage.status)}, {"text", stage.text}}; })},
      {"findings", list_of(report.findings, finding_json)},
      {"combined_fix", report.combined_fix ? fix_json(*report.combined_fix) : Json()},
      {"checks", list_of(report.checks,
                         [](const CheckResult& check) {
                           return Json{{"id", check.id}, {"status", name_of(check.status)}, {"reason", check.reason}};
                         })},
      {"compilers", list_of(report.compilers, compiler_json)},
      {"details", list_of(report.details,
                          [](const Detail& detail) { return Json{{"title", detail.title}, {"lines", detail.lines}}; })},
      {"commands", report.commands},
      {"invocation", report.invocation},
      {"shell", name_of(report.recipe.shell)}};
  if (report.ledger) json["time"] = ledger_json(*report.ledger);
  return dumped(json);
}

std::string render_json(const ProfileTable& table) {
  const auto seconds = [&](double samples) { return samples / table.rate; };
  const auto function_json = [&](const ProfileTable::Function& row) {
    const auto samples = static_cast<double>(row.samples);
    Json json{{"symbol", row.symbol},
              {"name", row.name},
              {"samples", row.samples},
              {"seconds", seconds(samples)},
              {"calls", row.calls ? Json(*row.calls) : Json()},
              {"recursive_calls", row.recursive_calls},
              {"error_seconds", seconds(std::sqrt(samples))},
              {"part", or_null(row.part)},
              {"inlined_into", or_null(row.inlined_into)},
              {"also_named", row.also_named},
              {"gprof_error", or_null(row.gprof_error)}};
    if (row.spread)
      json["seconds_per_file"] = {
          {"least", row.spread->least}, {"mean", row.spread->mean}, {"greatest", row.spread->greatest}};
    return json;
  };
  const auto line_json = [](const ProfileTable::Line& line) {
    return Json{{"file", line.file},
                {"line", line.line},
                {"samples", line.samples},
                {"function", line.function},
                {"text", or_null(line.text)}};
  };
  return dumped({{"schema", json_schema},
                 {"samples", table.samples},
                 {"seconds", seconds(static_cast<double>(table.samples))},
                 {"files", table.files},
                 {"functions", list_of(table.functions, function_json)},
                 {"lines", list_of(table.lines, line_json)},
                 {"remarks", table.remarks}});
}

}  // namespace fprofdoctor
