#include "report/forum/forum.hpp"

#include "report/enum_names.hpp"
#include "report/forum/markup.hpp"
#include "report/forum/reply.hpp"
#include "report/ledger.hpp"
#include "report/wording.hpp"

namespace fprofdoctor::report {

namespace {

class PostWriter {
 public:
  PostWriter(const Report& report, PostParts& post) : report_(report), post_(post) {}

  void write() {
    post_.heading("fprofdoctor verdict: " + verdict_line(report_));
    post_.paragraph(fmt::format("Examined {}. {}.", report_.subject, tally_line(report_)));
    Strings stages = report_.choices;
    for (const Stage& stage : report_.stages)
      stages.push_back(fmt::format("{:<6}{}", mark_of(stage.status), stage.text));
    post_.verbatim(stages);
    if (report_.ledger) post_.verbatim(ledger_lines(*report_.ledger));
    for (std::size_t i = 0; i < std::min(report_.findings.size(), post_.budget.findings); ++i)
      write_finding(report_.findings[i]);
    if (report_.findings.size() > post_.budget.findings)
      post_.paragraph(fmt::format("{} more did not fit.", report_.findings.size() - post_.budget.findings));
    if (report_.combined_fix) write_fix(*report_.combined_fix);

    for (const NextStep& step : at_most(post_.budget.findings, report_.next)) {
      post_.paragraph(step.command.empty()
                          ? fmt::format("{} ({}).", step.question, step.why)
                          : fmt::format("Could you run this, and post what it prints? ({}.)", as_sentence(step.why)));
      post_.commands(step.command);
    }

    const std::size_t details_start = post_.text.size();
    for (std::size_t i = 0; i < std::min(report_.details.size(), post_.budget.findings + 8); ++i)
      post_.folded(report_.details[i].title, report_.details[i].lines);
    post_.folded("Compilers on PATH (* was examined)", compiler_table(report_));
    Strings unchecked;
    for (const CheckResult& check : report_.checks) {
      if (check.status == Status::unknown) unchecked.push_back(fmt::format("{}: {}", check.id, check.reason));
    }
    post_.folded("What could not be checked", unchecked);
    post_.folded("Commands that were run", report_.commands);
    if (post_.text.size() > details_start) post_.text.insert(details_start, post_.markup.heading("Details"));
    post_.paragraph("To reproduce:");
    post_.commands(report_.invocation);
  }

 private:
  void write_fix(const Fix& fix) {
    const std::string trial = trial_of(fix);
    post_.paragraph(fmt::format("Fix: {}{}", fix.summary, trial.empty() ? "" : " (" + trial + ")"));
    if (fix.verified != Verified::failed) post_.commands(fix.snippet);
  }

  void write_finding(const Finding& finding) {
    if (!finding.caused_by.empty()) {
      post_.paragraph(fmt::format("As a result: {} ({})", finding.summary, finding.id));
      return;
    }
    post_.heading(fmt::format("{}: {} ({})", label_of(finding), finding.summary, finding.id));
    post_.verbatim(finding.evidence);
    if (finding.has_test()) {
      post_.paragraph("Test: " + test_sentence(finding.test));
      post_.commands(finding.test.is_question() ? "" : finding.test.action);
    }
    for (std::size_t i = 0; i < std::min(finding.fixes.size(), finding.serious() ? post_.budget.lines : 1); ++i)
      write_fix(finding.fixes[i]);
  }

  const Report& report_;
  PostParts& post_;
};

std::string render_post(const Report& report, const Markup& markup) {
  std::string post;
  for (const Budget& budget : {Budget{60, 600, 60}, Budget{15, 300, 20}, Budget{4, 200, 6}, Budget{1, 80, 2}}) {
    PostParts parts{markup, budget, report.shell};
    report.is_reply ? write_reply(report, parts) : PostWriter(report, parts).write();
    post = parts.text.substr(0, parts.text.size() - 1);
    if (post.size() <= forum_limit) break;
  }
  return post;
}

}  // namespace

std::string render_markdown(const Report& report) { return render_post(report, markdown_markup()); }
std::string render_plain(const Report& report) { return render_post(report, plain_markup()); }

}  // namespace fprofdoctor::report
