#include "report/sharing/run_settings.hpp"

#include <algorithm>

#include "base/pattern.hpp"

namespace fprofdoctor::report {

namespace {

/// OMP_NUM_THREADS=4
const Pattern environment_assignment(R"((?s)^[A-Za-z_]\w*=.)");
/// fast, --verbose, -O2, 1000 or 0.25
const Pattern everyday_word(R"(^(?:.{0,4}|-*[A-Za-z][a-z_-]*|[\d.]{1,7})$)");

std::string with_word_replaced(std::string text, std::string_view word, std::string_view stand_in) {
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at > 0 && is_identifier_part(text[at - 1])) || (end < text.size() && is_identifier_part(text[end]))) continue;
    text.replace(at, word.size(), stand_in);
    at += stand_in.size() - 1;
  }
  return text;
}

}  // namespace

RunSettings::RunSettings(const findings::Report& report) {
  const Strings words = split_command(report.invocation, report.shell);
  const auto dashes = std::ranges::find(words, "--");
  const Strings own(words.begin(), dashes);
  Strings settings;
  for (std::size_t i = 1; i < own.size(); ++i) {
    if (own[i - 1] == "--runner") settings += split_command(own[i], report.shell);
    if (own[i].starts_with("--runner=")) settings += split_command(own[i].substr(own[i].find('=') + 1), report.shell);
  }
  for (const findings::Detail& detail : report.details) {
    if (detail.title == "System") settings += detail.lines;
  }
  std::ranges::copy_if(settings, std::back_inserter(assignments_),
                       [](const std::string& word) { return environment_assignment.search(word).has_value(); });

  // What follows -- in `build` is for the build system, and the reader needs it.
  if (dashes == words.end() || !has_word(own, "--run")) return;
  const Strings arguments(dashes + 1, words.end());
  all_arguments_ = command_text(arguments, report.shell);
  for (const std::string& argument : arguments) {
    for (const std::string& word : {argument, argument.substr(argument.find('=') + 1)}) {
      if (word.size() > 2 && word != "gmon.out" && !has_word(own, word)) add_once(argument_words_, word);
    }
  }
  std::ranges::stable_sort(argument_words_, std::greater(), &std::string::size);
}

std::string RunSettings::hidden_in_prose(std::string text) const {
  for (const std::string_view assignment : assignments_) {
    const std::string_view name = assignment.substr(0, assignment.find('='));
    const std::string_view value = assignment.substr(name.size() + 1);
    text = with_word_replaced(std::move(text), assignment, fmt::format("{}=VALUE", name));
    // The compiler is what the report is about.
    if (!everyday_word.search(value) && !is_one_of(name, {"FC", "CC", "MSYSTEM"}))
      text = with_word_replaced(std::move(text), value, "VALUE");
  }
  for (const std::string& word : argument_words_) {
    if (!everyday_word.search(word)) text = with_word_replaced(std::move(text), word, "ARGUMENT");
  }
  return text;
}

std::string RunSettings::hidden_in_programs_output(std::string text) const {
  for (const std::string& word : argument_words_) text = with_word_replaced(std::move(text), word, "ARGUMENT");
  return hidden_in_prose(std::move(text));
}

std::string RunSettings::hidden_in_command(std::string line) const {
  if (!all_arguments_.empty()) {
    const std::string tail = " " + all_arguments_;
    if (line.ends_with(tail) && !line.starts_with("gprof "))
      line.replace(line.size() - tail.size(), tail.size(), " ARGUMENTS");
    for (const char* next : {" &&", " >", " |", "  #", ")"})
      line = replace_all(line, fmt::format("{}{}", tail, next), fmt::format(" ARGUMENTS{}", next));
  }
  return hidden_in_prose(std::move(line));
}

}  // namespace fprofdoctor::report
