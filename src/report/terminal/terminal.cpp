#include "report/terminal/terminal.hpp"

#include <algorithm>

#include "base/printable.hpp"
#include "report/ledger.hpp"
#include "report/wording.hpp"

namespace fprofdoctor::report {

namespace {

using Tint = TerminalStyle::Tint;

class TextWriter {
 public:
  TextWriter(const Report& report, const TerminalStyle& style) : report_(report), style_(style) {}

  std::string write() && {
    if (!report_.programs.empty()) write_recipe();
    text_ += style_.tinted(Tint::bold, printable(report_.subject)) + "\n";
    for (const std::string& choice : report_.choices) prose("  ", choice);
    text_ += "\n";
    for (const Stage& stage : report_.stages)
      prose(fmt::format("  {:<6}", mark_of(stage.status)), stage.text, tint_of(stage.status));
    block("Programs", report_.programs);
    if (report_.ledger) block("Where the time went", ledger_lines(*report_.ledger));
    for (const Finding& finding : report_.findings) {
      if (finding.caused_by.empty()) write_cause(finding);
    }
    if (report_.combined_fix) {
      text_ += "\n";
      write_fix("  all: ", *report_.combined_fix);
    }
    const bool lists_results = !report_.compilers.empty() && !report_.compilers[0].result.empty();
    if (lists_results || style_.verbose || report_.compilers.size() > 1)
      block("Compilers on PATH (* was examined)", compiler_table(report_));
    if (style_.verbose) write_workings();
    write_verdict();
    return std::move(text_);
  }

 private:
  static Tint tint_of(Status status) {
    if (status == Status::passed) return Tint::green;
    return status == Status::failed ? Tint::red : Tint::faint;
  }

  static Tint tint_of(Severity severity) {
    if (severity == Severity::error) return Tint::red;
    return severity == Severity::warning ? Tint::yellow : Tint::cyan;
  }

  /// Wraps the text, with later lines under its start.
  void prose(const std::string& lead, std::string_view text, Tint tint = Tint::bold) {
    const std::size_t indent = std::min<std::size_t>(lead.size(), 9);
    std::string start = trim(lead).empty() ? lead : style_.tinted(tint, lead);
    for (const std::string& line : wrapped(printable(text), std::max(style_.width, lead.size() + 30) - lead.size())) {
      text_ += start + line + "\n";
      start = std::string(indent, ' ');
    }
  }

  void block(std::string_view title, const Strings& lines) {
    if (lines.empty()) return;
    text_ += "\n" + style_.tinted(Tint::bold, title) + "\n";
    for (const std::string& line : lines) text_ += "  " + printable(line) + "\n";
  }

  /// It comes first, so that the rest stays on the screen. It has no indent, which would break its here-documents.
  void write_recipe() {
    text_ += style_.tinted(Tint::bold, "# The recipe, which makes the same build without fprofdoctor") + "\n";
    for (const std::string_view line : split_lines(trim(report_.recipe)))
      text_ += style_.tinted(Tint::faint, printable(line)) + "\n";
    text_ += "\n";
  }

  void write_fix(const std::string& lead, const Fix& fix) {
    const std::string trial = trial_of(fix);
    prose(lead, trial.empty() ? fix.summary : fmt::format("{} ({})", fix.summary, trial),
          fix.verified == Verified::failed ? Tint::red : Tint::green);
    if (fix.verified == Verified::failed) return;
    // Never wrapped, so that it can be pasted.
    for (const std::string_view line : split_lines(fix.snippet))
      text_ += "      " + style_.tinted(Tint::cyan, printable(line)) + "\n";
  }

  void write_symptoms(CheckId cause, Strings& shown_fixes, std::vector<const Fix*>& fixes) {
    for (const Finding& symptom : report_.findings) {
      if (symptom.caused_by != cause) continue;
      prose("  so: ", fmt::format("{}  [{}]", symptom.summary, symptom.id), Tint::faint);
      if (style_.verbose) {
        for (const std::string& line : symptom.evidence) prose("      ", line);
      }
      for (const Fix& fix : symptom.fixes) {
        if (!fix.worked() || has_word(shown_fixes, fix.snippet)) continue;
        shown_fixes.push_back(fix.snippet);
        fixes.push_back(&fix);
      }
      write_symptoms(symptom.id, shown_fixes, fixes);
    }
  }

  void write_cause(const Finding& finding) {
    text_ += "\n";
    prose(label_of(finding) + ": ", fmt::format("{}  [{}]", finding.summary, finding.id), tint_of(finding.severity));
    // A note keeps to a few lines, so that a healthy report stays short.
    const bool brief = !finding.serious() && !style_.verbose;
    for (std::size_t i = 0; i < finding.evidence.size() && (!brief || i < 3); ++i) prose("  ", finding.evidence[i]);
    if (brief) {
      if (!finding.fixes.empty()) prose("  fix: ", finding.fixes[0].summary, Tint::green);
      return;
    }
    Strings shown;
    std::vector<const Fix*> fixes;
    for (const Fix& fix : finding.fixes) {
      shown.push_back(fix.snippet);
      fixes.push_back(&fix);
    }
    write_symptoms(finding.id, shown, fixes);
    std::ranges::stable_partition(fixes, [](const Fix* fix) { return fix->verified != Verified::failed; });
    if (!fixes.empty()) text_ += "\n";
    for (const Fix* fix : fixes) write_fix(fix == fixes.front() ? "  fix: " : "  or:  ", *fix);
  }

  void write_workings() {
    for (const Detail& detail : report_.details) block(detail.title, detail.lines);
    std::vector<Strings> rows;
    for (const CheckResult& check : report_.checks)
      rows.push_back({std::string(mark_of(check.status)), std::string(check.id.name()), check.reason});
    block("Checks", aligned(rows));
    block("Commands that were run", report_.commands);
  }

  void write_verdict() {
    Strings faults;
    for (const CheckResult& check : report_.checks) {
      if (check.is_doctors_fault) faults.push_back(fmt::format("{}: {}", check.id, check.reason));
    }
    block("Please report this", faults);
    const Tint tint = report_.verdict == Verdict::healthy
                          ? Tint::green
                          : tint_of(report_.verdict == Verdict::broken ? Severity::error : Severity::warning);
    text_ += fmt::format("\n{}{}{}.\n", style_.tinted(tint, printable("Verdict: " + verdict_line(report_) + ".")),
                         report_.scope.empty() ? " " : "\n", tally_line(report_));
    for (const NextStep& step : report_.next) {
      prose("Next: ", step.command.empty() ? fmt::format("{} ({}).", step.question, step.why)
                                           : fmt::format("Run this ({}):", step.why));
      if (!step.command.empty()) text_ += "      " + style_.tinted(Tint::cyan, printable(step.command)) + "\n";
    }
    Strings more;
    if (!report_.findings.empty()) more.push_back(fmt::format("fprofdoctor explain {}", report_.findings[0].id));
    if (!style_.verbose && std::ranges::count(report_.checks, Status::unknown, &CheckResult::status) > 0)
      more.emplace_back("-v says what could not be checked");
    if (!more.empty()) text_ += printable("More: " + join(more, "; ")) + "\n";
  }

  const Report& report_;
  const TerminalStyle& style_;
  std::string text_;
};

}  // namespace

std::string render_text(const Report& report, const TerminalStyle& style) { return TextWriter(report, style).write(); }

}  // namespace fprofdoctor::report
