#include "record/job_folder.hpp"

#include "base/pattern.hpp"
#include "host/files.hpp"
#include "host/user_files.hpp"

namespace fprofdoctor::record {

namespace {

const Pattern rank_file_name(R"((?:rank-(\d{1,8})|no-rank)\.pprof)");

}  // namespace

Path claim_rank_file(const Path& run, const std::string& program, const Launch& launch) {
  const std::string folder = launch.job.empty() ? program : program + "-" + launch.job;
  const std::string name = launch.rank.number ? fmt::format("rank-{}.pprof", *launch.rank.number) : "no-rank.pprof";
  Path file = run / folder / name;
  for (unsigned turn = 2; !host::claim_file(file); ++turn) file = run / fmt::format("{}~{}", folder, turn) / name;
  return file;
}

std::vector<RankFile> rank_files_in(const Path& job_folder) {
  std::vector<RankFile> files;
  for (const std::string& name : host::names_in(job_folder)) {
    const std::optional<Pattern::Groups> found = rank_file_name.match(name);
    if (!found) continue;
    const std::string digits((*found)[1]);
    files.push_back({job_folder / name, digits.empty() ? std::nullopt : std::optional(std::stoi(digits))});
  }
  std::ranges::stable_sort(files, {}, &RankFile::rank);
  return files;
}

std::vector<Path> job_folders_in(const Path& run) {
  if (!rank_files_in(run).empty()) return {run};
  std::vector<Path> folders;
  for (const std::string& name : host::names_in(run)) {
    if (!rank_files_in(run / name).empty()) folders.push_back(run / name);
  }
  return folders;
}

bool are_of_one_job(const Path& first, const Path& second) {
  const auto job_of = [](const std::string& name) { return name.substr(name.rfind('-') + 1); };
  return job_of(first.filename().string()) == job_of(second.filename().string());
}

}  // namespace fprofdoctor::record
