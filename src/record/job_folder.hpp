// RUN/PROGRAM-JOB/rank-N.pprof: a folder for each program of a job, and in it a file for each rank.
#pragma once

#include "record/ranks.hpp"

namespace fprofdoctor::record {

/// Makes this rank's file, empty. A rank that records the same program twice gets the next folder, PROGRAM-JOB~2. That
/// needs no lock, and no word between the ranks. Throws InputError.
Path claim_rank_file(const Path& run, const std::string& program, const Launch& launch);

struct RankFile {
  Path path;
  std::optional<int> rank;
};
/// By rank.
std::vector<RankFile> rank_files_in(const Path& job_folder);
/// The folder itself if it is one, and otherwise those in it.
std::vector<Path> job_folders_in(const Path& run);
/// Whether two folders are of one launch, such as that of a coupled model.
bool are_of_one_job(const Path& first, const Path& second);

}  // namespace fprofdoctor::record
