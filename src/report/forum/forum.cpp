#include "report/forum/forum.hpp"

#include "report/forum/markup.hpp"
#include "report/ledger.hpp"
#include "report/wording.hpp"

namespace fprofdoctor::report {

namespace {

/// How much of each part a post may hold.
struct Budget {
  std::size_t lines;
  std::size_t line_length;
  std::size_t findings;
};

class PostWriter {
 public:
  PostWriter(const Report& report, const Markup& markup, const Budget& budget)
      : report_(report), markup_(markup), budget_(budget) {}

  std::string write() && {
    text_ += markup_.heading("fprofdoctor verdict: " + verdict_line(report_));
    paragraph(fmt::format("Examined {}. {}.", report_.subject, tally_line(report_)));
    Strings stages = report_.choices;
    for (const Stage& stage : report_.stages)
      stages.push_back(fmt::format("{:<6}{}", mark_of(stage.status), stage.text));
    verbatim(stages);
    if (report_.ledger) verbatim(ledger_lines(*report_.ledger));
    for (std::size_t i = 0; i < std::min(report_.findings.size(), budget_.findings); ++i)
      write_finding(report_.findings[i]);
    if (report_.findings.size() > budget_.findings)
      paragraph(fmt::format("{} more did not fit.", report_.findings.size() - budget_.findings));
    if (report_.combined_fix) write_fix(*report_.combined_fix);

    for (const NextStep& step : at_most(budget_.findings, report_.next)) {
      paragraph(step.command.empty() ? fmt::format("{} ({}).", step.question, step.why)
                                     : fmt::format("Could you run this, and post what it prints? ({}.)",
                                                   upper(step.why.substr(0, 1)) +
                                                       step.why.substr(std::min<std::size_t>(1, step.why.size()))));
      commands(step.command);
    }

    const std::size_t details_start = text_.size();
    for (std::size_t i = 0; i < std::min(report_.details.size(), budget_.findings + 8); ++i)
      folded(report_.details[i].title, report_.details[i].lines);
    folded("Compilers on PATH (* was examined)", compiler_table(report_));
    Strings unchecked;
    for (const CheckResult& check : report_.checks) {
      if (check.status == Status::unknown) unchecked.push_back(fmt::format("{}: {}", check.id, check.reason));
    }
    folded("What could not be checked", unchecked);
    folded("Commands that were run", report_.commands);
    if (text_.size() > details_start) text_.insert(details_start, markup_.heading("Details"));
    paragraph("To reproduce:");
    commands(report_.invocation);
    text_.pop_back();
    return std::move(text_);
  }

 private:
  [[nodiscard]] std::string shortened(const std::string& line) const {
    return line.size() <= budget_.line_length ? line : line.substr(0, budget_.line_length) + "...";
  }

  [[nodiscard]] Strings shortened(const Strings& lines) const {
    Strings kept;
    for (std::size_t i = 0; i < std::min(lines.size(), budget_.lines); ++i) kept.push_back(shortened(lines[i]));
    if (lines.size() > kept.size()) kept.push_back(fmt::format("({} more)", lines.size() - kept.size()));
    return kept;
  }

  void paragraph(const std::string& text) { text_ += markup_.paragraph(shortened(text)); }

  void verbatim(const Strings& lines) {
    if (!lines.empty()) text_ += markup_.verbatim(shortened(lines));
  }

  /// A command that is cut short could leave a quotation open, so it is given whole or not at all.
  void commands(std::string_view text) {
    const std::vector<std::string_view> lines = split_lines(text);
    if (text.size() > budget_.lines * budget_.line_length) {
      paragraph("(The commands are too long for a post.)");
    } else if (!lines.empty()) {
      text_ += markup_.commands({lines.begin(), lines.end()}, report_.shell);
    }
  }

  void folded(const std::string& title, const Strings& lines) {
    if (!lines.empty()) text_ += markup_.folded(shortened(title), shortened(lines));
  }

  void write_fix(const Fix& fix) {
    const std::string trial = trial_of(fix);
    paragraph(fmt::format("Fix: {}{}", fix.summary, trial.empty() ? "" : " (" + trial + ")"));
    if (fix.verified != Verified::failed) commands(fix.snippet);
  }

  void write_finding(const Finding& finding) {
    if (!finding.caused_by.empty()) {
      paragraph(fmt::format("As a result: {} ({})", finding.summary, finding.id));
      return;
    }
    text_ += markup_.heading(shortened(fmt::format("{}: {} ({})", label_of(finding), finding.summary, finding.id)));
    verbatim(finding.evidence);
    for (std::size_t i = 0; i < std::min(finding.fixes.size(), finding.serious() ? budget_.lines : 1); ++i)
      write_fix(finding.fixes[i]);
  }

  const Report& report_;
  const Markup& markup_;
  const Budget& budget_;
  std::string text_;
};

std::string render_post(const Report& report, const Markup& markup) {
  std::string post;
  for (const Budget& budget : {Budget{60, 600, 60}, Budget{15, 300, 20}, Budget{4, 200, 6}, Budget{1, 80, 2}}) {
    post = PostWriter(report, markup, budget).write();
    if (post.size() <= forum_limit) break;
  }
  return post;
}

}  // namespace

std::string render_markdown(const Report& report) { return render_post(report, markdown_markup()); }
std::string render_plain(const Report& report) { return render_post(report, plain_markup()); }

}  // namespace fprofdoctor::report
