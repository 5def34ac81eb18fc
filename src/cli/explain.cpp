#include "base/pattern.hpp"
#include "checks/rule.hpp"
#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/output.hpp"
#include "diagnose/triage/guide.hpp"
#include "host/console.hpp"
#include "report/terminal/terminal.hpp"
#include "report/wording.hpp"

namespace fprofdoctor::cli {

namespace {

/// # aslr-enabled: Windows moves the program
const Pattern page_title(R"(^# [\w-]+: *(.*))");

std::string check_list(const report::TerminalStyle& style) {
  std::string text;
  std::string_view area;
  for (const checks::Check& check : checks::all_checks()) {
    if (check.area != area) text += style.tinted(report::TerminalStyle::Tint::bold, area = check.area) + "\n";
    text += fmt::format("  {:<27}{}\n", check.id, page_title.capture(check.page));
  }
  return text +
         "\nFor one check's page: fprofdoctor explain ID\nFor the causes of what you see: fprofdoctor explain "
         "symptoms\n";
}

/// Fills the paragraphs to the terminal's width, and leaves code and lists as they are.
std::string page_text(const checks::Check& check, const report::TerminalStyle& style) {
  std::string text;
  Strings paragraph;
  const auto end_paragraph = [&] {
    if (!paragraph.empty())
      text += join(report::wrapped(join(paragraph), std::min<std::size_t>(style.width, 100)), "\n") + "\n";
    paragraph.clear();
  };
  for (const std::string_view line : split_lines(check.page)) {
    const bool stands_alone = line.empty() || starts_with_any(line, {"#", "    ", "|"});
    if (stands_alone || line.starts_with("- ")) end_paragraph();
    if (!stands_alone) {
      paragraph.emplace_back(trim(line));
    } else if (line.starts_with('#')) {
      text += style.tinted(report::TerminalStyle::Tint::bold, trim(line.substr(line.find(' ')))) + "\n";
    } else {
      text += std::string(line) + "\n";
    }
  }
  end_paragraph();
  return text;
}

}  // namespace

ExitStatus run_explain(const std::string& id) {
  if (id == "symptoms") {
    host::print_output(diagnose::symptom_guide());
    return exit_clean;
  }
  host::print_output(id.empty() ? check_list(style_for("")) : page_text(check_named(id), style_for("")));
  return exit_clean;
}

}  // namespace fprofdoctor::cli
