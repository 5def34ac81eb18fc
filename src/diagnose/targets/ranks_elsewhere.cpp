#include "diagnose/targets/ranks_elsewhere.hpp"

#include <utility>

#include "base/errors.hpp"
#include "diagnose/inputs/recordings.hpp"
#include "diagnose/targets/users_run.hpp"
#include "host/files.hpp"
#include "host/obstacle.hpp"
#include "host/platform.hpp"
#include "host/user_files.hpp"
#include "record/job_folder.hpp"

namespace fprofdoctor::diagnose {

RunElsewhere record_ranks_elsewhere(const Setup& setup, const binary::Image& program, record::WatchPlan plan) {
  // The temporary folder is each node's own.
  const host::OwnMark mark;
  const Path folder = host::folder_of(setup.recording) / fmt::format("ranks-{}", mark.text());
  if (const std::optional<host::Obstacle> obstacle = host::obstacle_to_writing(folder))
    throw InputError(fmt::format("the ranks cannot save their files in {}: {}", folder.string(), text_of(*obstacle)));
  plan.runner += {host::own_program().string(), "record", "--quiet", "-o", host::absolute_path(folder).string()};
  if (!setup.records_source) plan.runner.emplace_back("--no-source");
  // A launcher that is told to end kills its ranks outright.
  if (const std::optional<double> timeout = std::exchange(plan.timeout, std::nullopt))
    plan.runner += {"--timeout", fmt::format("{}", *timeout)};
  plan.runner.emplace_back("--");
  plan.ranks_record_themselves = true;
  RunElsewhere result{record::watch(program, plan)};
  for (const std::string& notice : result.run.notices) plan.tell(notice);
  if (record::job_folders_in(folder).empty()) {
    throw ErrorWithAdvice(
        fmt::format("no rank has left a recording, and {} {}", setup.runner[0], result.run.execution.how_it_ended()),
        std::string("Every node must see the program, this folder and fprofdoctor under the same names.") +
            (setup.built.top.empty() ? "" : " The build is made in $TMPDIR: set that to a shared folder."));
  }
  profile::Profile& merged = result.recording.profile = *read_recordings({folder});
  name_originals(merged.files, setup);
  if (!setup.recording.empty()) record::save(result.recording, setup.recording, "");
  const bool is_kept = setup.recording.empty() || !result.recording.file.empty();
  if (is_kept && merged.run.unreadable.empty() && record::job_folders_in(folder).size() == 1) {
    mark.remove(folder);
  } else {
    result.recording.notices.push_back(fmt::format("the ranks' own files stay in {}", folder.string()));
  }
  return result;
}

}  // namespace fprofdoctor::diagnose
