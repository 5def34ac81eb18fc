#include "profile/profile.hpp"
#include "base/errors.hpp"
#include "base/file_times.hpp"
#include "base/limits.hpp"
#include "binary/debug_info.hpp"
#include "binary/image.hpp"
#include "binary/module.hpp"
#include "checks/rule.hpp"
#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "diagnose/investigation.hpp"
#include "diagnose/judge.hpp"
#include "gprof/gmon/fit.hpp"
#include "gprof/gmon/gmon.hpp"
#include "gprof/gmon/to_profile.hpp"
#include "gprof/model/distortion.hpp"
#include "host/console.hpp"
#include "host/files.hpp"
#include "profile/table.hpp"
#include "report/formats.hpp"
#include "toolchain/workspace.hpp"

namespace fprofdoctor::cli {

namespace {

/// A file that was edited after the build would show the wrong text, so it shows none.
void add_source_text(profile::ProfileTable& table, const binary::Image& image) {
  std::map<std::string, std::vector<profile::ProfileTable::Line*>> lines_of;
  for (profile::ProfileTable::Line& line : table.lines) {
    if (!line.file.empty()) lines_of[line.file].push_back(&line);
  }
  Strings absent;
  Strings edited;
  for (const auto& [file, lines] : lines_of) {
    const Path path = host::is_file(file) || Path(file).is_absolute() ? Path(file) : host::folder_of(image.path) / file;
    const std::optional<std::string> text = host::try_read_file(path, largest_text);
    if (!text || is_newer(host::modified_time(path), image.modified)) {
      (text ? edited : absent).emplace_back(base_name(file));
      continue;
    }
    const std::vector<std::string_view> source = split_lines(*text);
    for (profile::ProfileTable::Line* line : lines) {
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
Strings remarks_on(const facts::Facts& facts) {
  std::vector<checks::Check> checks = checks::all_checks();
  std::erase_if(checks, [](const checks::Check& check) { return !check.rule.qualifies_profile; });
  // What is wrong with the data comes before what is wrong with the build.
  std::ranges::stable_partition(checks, [](const checks::Check& check) { return check.area == "data"; });
  Strings remarks;
  for (const findings::Finding& finding : diagnose::judge(facts, checks).findings) {
    const std::string remark = finding.profile_remark.value_or(finding.summary);
    if (!remark.empty()) remarks.push_back(fmt::format("{}  [{}]", remark, finding.id));
  }
  return remarks;
}

}  // namespace

ExitStatus run_profile(const ProfileOptions& options) {
  facts::Setup setup = setup_for_data(options.inputs, options.gprof);
  setup.wants_lines = options.lines;
  protect_inputs(options.output, inputs_of(setup));
  toolchain::Context context{.show_step = host::show_step};
  const diagnose::Investigation facts(setup, context);
  require_fitting_data(facts);
  if (options.lines && facts.find<binary::LineTable>() == nullptr) {
    throw InputError(
        fmt::format("{} has no line information. Compile it with -g and run it again, or leave out --lines",
                    setup.executable.string()));
  }

  if (options.lines) facts.need<binary::Scopes>();
  const auto& module = facts.need<binary::Module>();
  profile::Profile profile = facts.need<profile::Profile>();
  gprof::add_names(profile, module);
  profile::ProfileTable table = profile::table_of(profile, options.lines);
  const auto* distortion = facts.find<gprof::Distortion>();
  gprof::mark_gprof_errors(table, distortion != nullptr ? *distortion : gprof::Distortion(), module);
  table.remarks = remarks_on(facts);
  if (facts.need<gprof::Fits>().first(gprof::Fit::Kind::shifted))
    table.remarks.emplace_back("The program was moved when it ran. That is undone here; gprof gets every row wrong.");
  add_source_text(table, facts.need<binary::Image>());
  deliver(report::format_named(options.format).write_profile(table, {style_for(options.output), options.top}),
          options.output);
  return facts.need<gprof::GmonFiles>().first_damaged() == nullptr ? exit_clean : exit_findings;
}

}  // namespace fprofdoctor::cli
