#include <set>

#include "posts/readers.hpp"

namespace fprofdoctor::posts {

namespace {

const Pattern flag_in_clause(R"((?:^|[\s=(`"'])(-[A-Za-z][\w,=+-]*\w|-[gs])\b)");
/// "without -g", "I removed -s"
const Pattern flag_is_off(
    R"((?i)\b(?:without|no|not|removed?|removing|dropp\w+)(?: \w+){0,2} \W?$|n't(?: \w+){0,2} \W?$)");

Strings flags_named_in(std::string_view clause) {
  Strings flags;
  std::string_view rest = clause.substr(0, 2000);
  while (const auto found = flag_in_clause.search(rest)) {
    const std::string_view flag = (*found)[1];
    const auto start = static_cast<std::size_t>(flag.data() - rest.data());
    if (!flag_is_off.search(rest.substr(0, start))) flags.emplace_back(flag);
    rest.remove_prefix(start + flag.size());
    if (flag == "-assume" && !split_fields(rest).empty())
      flags.emplace_back(contains(rest.substr(0, 16), "nounderscore") ? "nounderscore" : split_fields(rest)[0]);
  }
  return flags;
}

}  // namespace

void read_flags(const Post& post, Account& account) {
  std::set<std::size_t> lines_of_commands;
  for (const project::BuildCommand& command : post.script.commands) {
    lines_of_commands.insert(command.line);
    if (command.flags_shown != project::FlagsShown::all) continue;
    account.flags.push_back({command.words, command.compiles, command.links, !command.uncertain, source_of(command)});
  }
  for (const Prose::Hit& hit : post.prose.descriptions("flag")) {
    const Clause& clause = *hit.clause;
    // gprof's and make's own options are no compiler's.
    if (lines_of_commands.contains(clause.line) || contains_any(clause.text, {"gprof -", "make -"})) continue;
    const bool for_link = contains_any(clause.text, {"LDFLAGS", "LINKER_FLAGS", "link_options"});
    account.flags.push_back({flags_named_in(clause.text), !for_link, true,
                             contains(clause.text, "-pg") && has_term(clause.words, "that-is-all"), hit.source});
  }
}

}  // namespace fprofdoctor::posts
