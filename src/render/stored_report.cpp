// Only the fields of the first schema are required, so that every report that was ever written still opens.
#include "render/stored_report.hpp"

#include <nlohmann/json.hpp>

#include "render/json.hpp"
#include "render/wording.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

namespace {

using Stored = nlohmann::json;

std::string text_at(const Stored& json, const char* key) {
  return json.contains(key) && !json[key].is_null() ? json[key].get<std::string>() : "";
}

template <class Enum>
Enum enum_at(const Stored& json, const char* key, Enum last) {
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (name_of(static_cast<Enum>(value)) == text_at(json, key)) return static_cast<Enum>(value);
  }
  throw std::invalid_argument(fmt::format("\"{}\" cannot be \"{}\"", key, text_at(json, key)));
}

template <class Read>
auto list_at(const Stored& json, const char* key, const Read& read) {
  std::vector<decltype(read(json))> items;
  if (!json.contains(key)) return items;
  for (const Stored& item : json[key].get_ref<const Stored::array_t&>()) items.push_back(read(item));
  return items;
}

Words words_at(const Stored& json, const char* key) {
  return list_at(json, key, [](const Stored& word) { return word.get<std::string>(); });
}

Fix stored_fix(const Stored& json) {
  Fix fix{.summary = text_at(json, "summary"),
          .verified = enum_at(json, "verified", Verified::failed),
          .trial = text_at(json, "trial"),
          .snippet = text_at(json, "snippet")};
  for (const auto& [key, step] : {std::pair{"compile_flags", Step::compile}, {"link_flags", Step::link}}) {
    if (!json.contains(key)) continue;
    for (const std::string& flag : words_at(json[key], "add")) fix.changes.push_back(add_flag(flag, step));
    for (const std::string& flag : words_at(json[key], "remove")) fix.changes.push_back(remove_flag(flag, step));
  }
  return fix;
}

Finding stored_finding(const Stored& json) {
  return {.severity = enum_at(json, "severity", Severity::note),
          .confidence = enum_at(json, "confidence", Confidence::possible),
          .summary = text_at(json, "summary"),
          .evidence = words_at(json, "evidence"),
          .fixes = list_at(json, "fixes", stored_fix),
          .id = text_at(json, "id"),
          .caused_by = text_at(json, "caused_by")};
}

Ledger stored_ledger(const Stored& json) {
  const auto part = [](const Stored& item) { return Ledger::Part{text_at(item, "name"), item.value("seconds", 0.0)}; };
  const auto entry = [&](const Stored& item) {
    return Ledger::Entry{item.contains("kind") ? enum_at(item, "kind", Ledger::Kind::waiting) : Ledger::Kind::library,
                         text_at(item, "name"), item.value("seconds", 0.0), list_at(item, "parts", part)};
  };
  return {json.value("wall", 0.0),
          json.value("cpu", 0.0),
          json.value("sampled", 0.0),
          json.value("whole", json.value("wall", 0.0)),
          json.value("ticks", std::uint64_t{0}),
          list_at(json, json.contains("ledger") ? "ledger" : "libraries", entry),
          json.value("kernel", 0.0),
          list_at(json, "kernel_in_rows", part),
          text_at(json, "not_seen")};
}

Report stored_report(const Stored& json) {
  Report report{.verdict = enum_at(json, "verdict", Verdict::unknown),
                .scope = text_at(json, "scope"),
                .subject = text_at(json, "subject"),
                .choices = words_at(json, "choices")};
  report.stages = list_at(json, "stages", [](const Stored& item) {
    return Stage{enum_at(item, "status", Status::unknown), text_at(item, "text")};
  });
  report.next = list_at(json, "next", [](const Stored& item) {
    return NextStep{text_at(item, "command"), text_at(item, "question"), text_at(item, "why")};
  });
  report.findings = list_at(json, "findings", stored_finding);
  if (json.contains("combined_fix") && !json["combined_fix"].is_null())
    report.combined_fix = stored_fix(json["combined_fix"]);
  if (json.contains("time") && !json["time"].is_null()) report.ledger = stored_ledger(json["time"]);
  report.checks = list_at(json, "checks", [](const Stored& item) {
    return CheckResult{text_at(item, "id"), enum_at(item, "status", Status::unknown), text_at(item, "reason")};
  });
  report.compilers = list_at(json, "compilers", [](const Stored& item) {
    return CompilerRow{text_at(item, "path"),         text_at(item, "language"),     text_at(item, "version"),
                       text_at(item, "target"),       text_at(item, "installation"), text_at(item, "distribution"),
                       item.value("examined", false), text_at(item, "result")};
  });
  report.details = list_at(json, "details",
                           [](const Stored& item) { return Detail{text_at(item, "title"), words_at(item, "lines")}; });
  report.commands = words_at(json, "commands");
  report.invocation = text_at(json, "invocation");
  if (json.contains("shell")) report.recipe.shell = enum_at(json, "shell", Shell::powershell);

  // The renderers follow causes to their symptoms, so each must come before its symptom, and only once.
  Words seen;
  for (Finding& finding : report.findings) {
    if (finding.id.empty() || has_word(seen, finding.id) || seen.size() > 1000)
      throw std::invalid_argument("a finding has no id of its own");
    if (!has_word(seen, finding.caused_by)) finding.caused_by.clear();
    seen.push_back(finding.id);
  }
  return report;
}

}  // namespace

std::optional<Report> read_stored_report(std::string_view text, const std::string& file) {
  if (!trim(text).starts_with('{') || !contains(text, "\"schema\"") || !contains(text, "\"verdict\""))
    return std::nullopt;
  try {
    const Stored json = Stored::parse(text);
    if (json.at("schema").get<int>() > json_schema)
      throw std::invalid_argument("it is from a later version of fprofdoctor");
    return stored_report(json);
  } catch (const std::exception& fault) {
    throw InputError(
        fmt::format("{} is a report that cannot be read: {}", file.empty() ? "the text" : file, fault.what()));
  }
}

}  // namespace fprofdoctor
