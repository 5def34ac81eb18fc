#include "report/forum/reply.hpp"

#include <algorithm>
#include <set>

#include "report/forum/command_edits.hpp"
#include "report/wording.hpp"

namespace fprofdoctor::report {

namespace {

bool needs_the_doctor(const Fix& fix) { return contains(fix.summary + fix.snippet, "fprofdoctor "); }

class ReplyWriter {
 public:
  ReplyWriter(const Report& report, PostParts& post) : report_(report), post_(post) {}

  void write() {
    std::vector<const Finding*> causes;
    Strings remarks;
    const bool has_answer = std::ranges::any_of(report_.findings, &Finding::is_answer);
    for (const Finding& finding : report_.findings) {
      if (!finding.caused_by.empty()) continue;
      if (finding.is_answer || (finding.serious() && !has_answer)) {
        causes.push_back(&finding);
      } else if (!finding.is_symptom && remarks.size() < 3) {
        remarks.push_back(fmt::format("{} ({})", finding.summary, finding.id));
      }
    }
    for (const Finding* cause : at_most(std::min<std::size_t>(post_.budget.findings, 4), causes))
      write_cause(*cause, cause == causes[0]);
    if (causes.empty()) {
      post_.paragraph(report_.verdict == Verdict::healthy ? "Nothing in your post points to a fault."
                                                          : "Your post does not show a cause yet.");
    }
    for (const NextStep& step : report_.next) write_next(step);
    post_.folded("Also worth knowing", remarks);
    post_.paragraph("(From fprofdoctor, a free tool that read your post and ran nothing.)");
  }

 private:
  /// Those of the lines that the reply does not have yet.
  std::string fresh(std::string_view snippet) {
    Strings lines;
    for (const std::string_view line : split_lines(snippet)) {
      // Lines of source code repeat, and belong together.
      const bool is_command = !is_comment_line(line) && split_fields(line).size() > 1 && !line.starts_with(' ') &&
                              !line.starts_with("end ");
      if (!is_command || given_.emplace(line).second) lines.emplace_back(line);
    }
    return std::ranges::all_of(lines, is_comment_line) ? "" : join(lines, "\n");
  }

  void write_cause(const Finding& finding, bool is_first) {
    const char* first_lead = finding.has_test() ? "Likeliest cause" : "Cause";
    const char* later_lead = finding.has_test() ? "Or" : "Also";
    post_.heading(fmt::format("{}: {} ({})", is_first ? first_lead : later_lead, finding.summary, finding.id));
    Strings evidence = finding.evidence;
    std::erase_if(evidence, [&](const std::string& line) { return !given_.insert(line).second; });
    post_.verbatim(evidence);
    if (finding.has_test()) write_test(finding.test);
    // A cause that is only the libraries' has its best way out among the next steps.
    for (const NextStep& step :
         finding.id == id::time_in_libraries && finding.serious() ? report_.next : std::vector<NextStep>())
      write_next(step);

    std::vector<Fix> fixes = finding.fixes;
    const auto unaided = std::ranges::find_if_not(fixes, needs_the_doctor);
    const std::size_t most = finding.has_test() || !is_first ? 1 : 2;
    if (unaided != fixes.end() && unaided >= fixes.begin() + static_cast<std::ptrdiff_t>(most))
      std::swap(*unaided, fixes[most - 1]);
    for (const Fix& fix : at_most(most, fixes)) {
      const char* lead = finding.has_test() ? "Its fix" : "Fix";
      post_.paragraph(fmt::format("{}: {}.", &fix == fixes.data() ? lead : "Or", fix.summary));
      post_.commands(fresh(fix.snippet));
    }
  }

  void write_test(const Test& test) {
    const std::string command = test.is_question() ? "" : fresh(test.action);
    const bool is_given = command.empty() && !test.is_question();
    post_.paragraph("Test: " + (is_given ? fmt::format("The command above shows this too. {}.", test.reading)
                                         : test_sentence(test)));
    post_.commands(command);
  }

  void write_next(const NextStep& step) {
    if (step.command.empty()) {
      if (given_.insert(step.question).second)
        post_.paragraph(fmt::format("{} {}.", step.question, as_sentence(step.why)));
    } else if (const std::string command = fresh(step.command);
               !command.empty() && report_.verdict != Verdict::healthy) {
      post_.paragraph(fmt::format("If you have fprofdoctor, {}:", step.why));
      post_.commands(command);
    }
  }

  const Report& report_;
  PostParts& post_;
  std::set<std::string, std::less<>> given_;
};

}  // namespace

void write_reply(const Report& report, PostParts& post) { ReplyWriter(report, post).write(); }

}  // namespace fprofdoctor::report
