#pragma once

#include "binary/module.hpp"
#include "host/environment.hpp"
#include "profile/profile.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::record {

/// Where all the CPU time of a traced run went, with stacks.
struct Recording {
  profile::Profile profile;
  Path file;        ///< Empty if it was not saved.
  Strings notices;  ///< What became of earlier files, or why it was not saved.
};

struct RecordingOptions {
  bool with_source = true;
  Strings arguments;
  host::Environment environment;
  bool hooks_are_ours = false;  ///< The doctor added -pg, so what that costs is no part of the user's program.
};

/// The program may be rebuilt while it runs, so what will name its addresses is read first.
void read_before_the_run(const binary::Module& program);
/// `program` is null for a script, or if it has not been read. `counted` is the run's gmon.out, if it wrote one, for
/// its calls.
Recording make_recording(const RunRecord& run, const binary::Module* program, const profile::Profile* counted,
                         const RecordingOptions& options);
/// Over the run's checkpoint, if that is still there. Returns the bytes. A failure becomes a notice: the report is
/// still wanted.
std::string save(Recording& recording, const Path& file, std::string_view checkpoint);
/// In the working directory.
inline Path usual_recording_of(const Path& program) { return program.filename().string() + ".pprof"; }

}  // namespace fprofdoctor::record
