#include "render/redaction.hpp"

#include <algorithm>

#include "formats/command_line.hpp"

namespace fprofdoctor {

namespace {

struct Secret {
  std::string text;  ///< As `comparable_path` spells it.
  std::string_view replacement;
  bool whole_word;
};

std::vector<Secret> secrets_of(const Identity& identity) {
  std::vector<Secret> secrets;
  const auto add = [&](std::string_view text, std::string_view replacement) {
    if (text.empty()) return;
    // A short name is part of many ordinary words.
    const bool whole_word = text.size() < 5 || replacement == "~";
    secrets.push_back({comparable_path(text), replacement, whole_word});
    // Snippets hold it as the shell's quoting spells it.
    for (const char* company : {" ", "\n"}) {
      const std::string word = shell_word(std::string(text) + company);
      const std::size_t start = word.find('\'') + 1;
      secrets.push_back({comparable_path(word.substr(start, word.size() - start - (*company == ' ' ? 2 : 5))),
                         replacement, whole_word});
    }
  };
  for (std::string_view home : identity.homes) {
    home = home.substr(0, home.find_last_not_of("/\\") + 1);
    add(home, "~");
    if (!is_one_of(base_name(home), {"home", "tmp"})) add(base_name(home), "USER");
  }
  for (const std::string& user : identity.users) add(user, "USER");
  for (const std::string& host : identity.hosts) {
    add(host, "HOST");
    add(host.substr(0, host.find('.')), "HOST");
  }
  std::ranges::stable_sort(secrets, std::greater(), [](const Secret& secret) { return secret.text.size(); });
  return secrets;
}

/// The length of the name at `at`, if a folder of homes stands before it. Paths from other machines hold such names.
std::size_t home_owner_at(std::string_view text, std::size_t at) {
  const std::string_view before = text.substr(0, at);
  if (!ends_with_any(before, {"/home/", "/users/", "/users//", "/documents and settings/"})) return 0;
  const std::string_view rest = text.substr(at, 256);
  const std::size_t slash = rest.find('/');
  // A Windows name may hold spaces, which is plain only when the path goes on after it.
  const std::size_t stop = rest.find_first_of("/'\":;,()\n");
  if (stop == slash && slash <= 40 && !before.ends_with("/home/") && !contains(rest.substr(0, slash), " -"))
    return slash;
  return std::min({rest.size(), stop, rest.find(' ')});
}

std::string without_secrets(std::string_view text, const std::vector<Secret>& secrets) {
  const std::string searched = comparable_path(text);
  const std::string_view view = searched;
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const auto secret = std::ranges::find_if(secrets, [&](const Secret& each) {
      if (!view.substr(at).starts_with(each.text)) return false;
      const std::size_t end = at + each.text.size();
      return !each.whole_word ||
             ((at == 0 || !is_letter_or_digit(view[at - 1])) && (end == view.size() || !is_letter_or_digit(view[end])));
    });
    const std::size_t owner = home_owner_at(view, at);
    if (secret != secrets.end() && secret->text.size() >= owner) {
      result += secret->replacement;
      at += secret->text.size();
    } else if (owner > 0) {
      result += "USER";
      at += owner;
    } else {
      result += text[at++];
    }
  }
  return result;
}

}  // namespace

std::string redacted(std::string_view text, const Identity& identity) {
  return without_secrets(text, secrets_of(identity));
}

Report redacted(Report report, const Identity& identity) {
  const std::vector<Secret> secrets = secrets_of(identity);
  const auto clean = [&](auto&... texts) { ((texts = without_secrets(texts, secrets)), ...); };
  const auto clean_all = [&](Words& lines) { std::ranges::for_each(lines, clean); };
  const auto clean_fix = [&](Fix& fix) { clean(fix.summary, fix.trial, fix.snippet); };
  clean(report.subject, report.invocation);
  clean_all(report.choices);
  clean_all(report.commands);
  for (Stage& stage : report.stages) clean(stage.text);
  for (Finding& finding : report.findings) {
    clean(finding.summary);
    clean_all(finding.evidence);
    std::ranges::for_each(finding.fixes, clean_fix);
  }
  if (report.combined_fix) clean_fix(*report.combined_fix);
  for (CheckResult& check : report.checks) clean(check.reason);
  for (CompilerRow& row : report.compilers) clean(row.path, row.version, row.target, row.installation);
  for (Detail& detail : report.details) {
    clean(detail.title);
    clean_all(detail.lines);
  }
  if (!report.ledger) return report;
  clean(report.ledger->blind_because);
  for (Ledger::Entry& entry : report.ledger->entries) {
    clean(entry.name);
    for (Ledger::Part& part : entry.parts) clean(part.name);
  }
  for (Ledger::Part& row : report.ledger->kernel_in_rows) clean(row.name);
  return report;
}

}  // namespace fprofdoctor
