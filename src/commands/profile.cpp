#include "analysis/distortion.hpp"
#include "analysis/true_profile.hpp"
#include "commands/commands.hpp"
#include "commands/common.hpp"
#include "engine/judge.hpp"
#include "host/console.hpp"
#include "host/files.hpp"
#include "model/debug_info.hpp"
#include "model/file_times.hpp"
#include "render/json.hpp"
#include "render/profile_text.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

namespace {

/// A file that was edited after the build would show the wrong text, so it shows none.
void add_source_text(ProfileTable& table, const Image& image) {
  std::map<std::string, std::vector<ProfileTable::Line*>> lines_of;
  for (ProfileTable::Line& line : table.lines) {
    if (!line.file.empty()) lines_of[line.file].push_back(&line);
  }
  Words absent;
  Words edited;
  for (const auto& [file, lines] : lines_of) {
    const Path path = is_file(file) || Path(file).is_absolute() ? Path(file) : folder_of(image.path) / file;
    const std::optional<std::string> text = try_read_file(path, largest_text);
    if (!text || is_newer(modified_time(path), image.modified)) {
      (text ? edited : absent).emplace_back(base_name(file));
      continue;
    }
    const std::vector<std::string_view> source = split_lines(*text);
    for (ProfileTable::Line* line : lines) {
      if (line->line > 0 && line->line <= source.size())
        line->text = join(first_lines(replace_all(source[line->line - 1], "\t", " "), 1));
    }
  }
  if (!absent.empty())
    table.remarks.push_back(fmt::format("No text is shown for {}: not found at the recorded path.", listed(absent)));
  if (!edited.empty())
    table.remarks.push_back(fmt::format("No text is shown for {}: changed since the build.", listed(edited)));
}

/// What makes even the corrected profile doubtful.
Words remarks_on(const Facts& facts) {
  std::vector<Check> checks = all_checks();
  std::erase_if(checks, [](const Check& check) { return !check.rule.qualifies_profile; });
  // What is wrong with the data comes before what is wrong with the build.
  std::ranges::stable_partition(checks, [](const Check& check) { return check.area == "data"; });
  Words remarks;
  for (const Finding& finding : judge(facts, checks).findings) {
    const std::string remark = finding.profile_remark.value_or(finding.summary);
    if (!remark.empty()) remarks.push_back(fmt::format("{}  [{}]", remark, finding.id));
  }
  return remarks;
}

}  // namespace

ExitStatus run_profile(const ProfileOptions& options) {
  Setup setup = setup_for_data(options.inputs, options.gprof);
  setup.wants_lines = options.lines;
  protect_inputs(options.output, inputs_of(setup));
  Workbench workbench{.show_step = show_step};
  const Investigation facts(setup, workbench);
  require_fitting_data(facts);
  if (options.lines && facts.find<LineTable>() == nullptr) {
    throw InputError(
        fmt::format("{} has no line information. Compile it with -g and run it again, or leave out --lines",
                    setup.executable.string()));
  }

  if (options.lines) facts.need<Scopes>();
  const auto& module = facts.need<Module>();
  Profile profile = facts.need<Profile>();
  add_names(profile, module);
  ProfileTable table = table_of(profile, options.lines);
  const auto* distortion = facts.find<Distortion>();
  mark_gprof_errors(table, distortion != nullptr ? *distortion : Distortion(), module);
  table.remarks = remarks_on(facts);
  if (facts.need<Fits>().first(Fit::Kind::shifted))
    table.remarks.emplace_back("The program was moved when it ran. That is undone here; gprof gets every row wrong.");
  add_source_text(table, facts.need<Image>());
  deliver(options.format == "json" ? render_json(table) : render_text(table, style_for(options.output), options.top),
          options.output);
  return facts.need<Profiles>().first_damaged() == nullptr ? exit_clean : exit_findings;
}

}  // namespace fprofdoctor
