#include "report/profile_wording.hpp"

#include <algorithm>
#include <cmath>

#include "base/short_name.hpp"
#include "report/crew.hpp"
#include "report/enum_names.hpp"

namespace fprofdoctor::report {

using profile::ProfileTable;

bool is_recorded(const ProfileTable& table) { return table.source == profile::Profile::Source::recording; }
std::string place_of(const ProfileTable::Line& line) { return fmt::format("{}:{}", base_name(line.file), line.line); }

std::string sentence_on(const ProfileTable::Difference& difference) {
  constexpr std::array subjects{"The compiler differs", "The flags differ",        "A library differs",
                                "The arguments differ", "The busy threads differ", "The ranks differ",
                                "The machine differs"};
  return fmt::format("{}: {} before, and {} now.", subjects.at(static_cast<std::size_t>(difference.what)),
                     difference.before, difference.after);
}

std::string sentence_on_costliest_line(const ProfileTable& table) {
  // Where the time is spread over many lines, the first of them is no answer.
  if (table.lines.empty() || table.lines[0].file.empty() || table.cost_of(table.lines[0]) <= 0.1 * table.seconds())
    return "";
  const ProfileTable::Line& line = table.lines[0];
  const bool for_library = !line.library_routines.empty() && line.library_routines[0].seconds > table.cost_of(line) / 2;
  return fmt::format("The costliest line: {}, {}, {}.", place_of(line),
                     short_name(for_library ? line.library_routines[0].name : "in " + line.function),
                     percent(for_library ? line.library_routines[0].seconds : table.cost_of(line), table.seconds()));
}

std::string sentence_on_sampler(const ProfileTable& table) {
  return fmt::format("The samples were taken by {}.", table.sampler);
}

Strings headline_of(const ProfileTable& table) {
  Strings sentences;
  sentences.push_back(fmt::format("{}: {}, {:.2f} s{}{}. Every share is of that time.", table.executable,
                                  counted(table.samples, "sample"), table.seconds(),
                                  is_recorded(table) ? " of CPU time" : " as gmon.out has it",
                                  table.files > 1 ? " in " + counted(table.files, "file") : ""));
  Strings besides;
  if (table.kernel_seconds >= std::max(0.1, 0.1 * table.seconds()))
    besides.push_back(fmt::format("{} of that is in the kernel, for system calls and page faults.",
                                  percent(table.kernel_seconds, table.seconds())));
  if (table.blocked_seconds >= std::max(0.2, 0.1 * table.seconds()))
    besides.push_back(
        fmt::format("It also waited for {:.2f} s (sleep, disk, network or input).", table.blocked_seconds));
  if (!besides.empty()) sentences.push_back(join(besides));
  if (const Crew crew = crew_of(table); !crew.spread.empty()) sentences.push_back(crew.spread);
  if (table.baseline_seconds && table.change) {
    sentences.push_back(fmt::format(
        "The baseline took {:.2f} s: this is {}.", *table.baseline_seconds,
        table.change == ProfileTable::Change::same ? "the same, within the error" : name_of(*table.change)));
  }
  for (const ProfileTable::Difference& difference : table.differences) sentences.push_back(sentence_on(difference));
  if (std::string line = sentence_on_costliest_line(table); !line.empty()) sentences.push_back(std::move(line));
  return sentences;
}

std::string notes_on(const ProfileTable::Function& row) {
  std::string text = row.has_namesake ? " [" + row.module + "]" : "";
  if (!row.part.empty()) text += " (" + row.part + ")";
  if (!row.pieces.empty()) text += " (with " + listed(row.pieces) + ")";
  if (!row.inlined_into.empty()) text += " (inlined into " + short_name(row.inlined_into, 30) + ")";
  if (!row.also_named.empty()) text += " (the same code as " + listed(row.also_named) + ")";
  if (row.recursive_calls > 0) text += fmt::format(" (and {} from itself)", counted(row.recursive_calls, "call"));
  return text;
}

Strings caveats_of(const ProfileTable& table) {
  Strings remarks;
  if (table.cut_samples > 0) {
    remarks.push_back(fmt::format("{} ({}) had a stack that was cut short, so some callers lack that time.",
                                  counted(table.cut_samples, "sample"),
                                  percent(static_cast<double>(table.cut_samples), static_cast<double>(table.samples))));
  }
  if (is_recorded(table) && table.samples < 100)
    remarks.emplace_back("With so few samples the shares are rough. Give the program work for ten seconds or more.");
  if (is_recorded(table) && !table.by_line && table.inlined_seconds > 0.1 * table.seconds())
    remarks.push_back(
        fmt::format("{} of the time is in routines that were inlined in these. --lines gives them rows of their own.",
                    percent(table.inlined_seconds, table.seconds())));
  return remarks;
}

double error_of_share(const ProfileTable& table, double seconds) {
  if (table.samples == 0) return 0;
  const double share = std::min(1.0, seconds / table.seconds());
  // Where ticks merged, there were fewer looks than samples.
  const double looks = table.error_seconds > 0 ? std::pow(table.seconds() / table.error_seconds, 2) : 1;
  // Agresti and Coull's estimate, which does not claim certainty at 0% and 100%.
  const double centre = (share * looks + 0.5) / (looks + 1);
  return std::sqrt(centre * (1 - centre) / (looks + 1));
}

}  // namespace fprofdoctor::report
