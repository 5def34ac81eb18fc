#pragma once

#include "checks/rule.hpp"
#include "cli/commands.hpp"
#include "diagnose/investigation.hpp"
#include "findings/report.hpp"

namespace fprofdoctor::cli {

/// Both throw InputError. The second needs the Setup's inputs.
void take_run_options(const RunOptions& options, const std::string& output, const host::Environment& environment,
                      facts::Setup& setup);
void choose_recording(const RunOptions& options, const Path& output, facts::Setup& setup);

/// Narrows the Setup's project to the system that was asked for, and adds the user's arguments. Throws InputError,
/// which names `folder`, if there is none to build.
void take_project_options(const ProjectOptions& options, const Strings& arguments, const std::string& folder,
                          facts::Setup& setup);
/// For `build` and `profile --build`.
facts::Setup setup_for_project(const std::string& folder, const ProjectOptions& options, const Strings& arguments = {});
ExitStatus status_of(const findings::Report& report);

/// For `profile` and `repair`: a Setup with an executable and profiles. Throws InputError.
facts::Setup setup_for_data(const Strings& inputs, const std::string& gprof);
/// Throws InputError if writing `output` would replace one of the inputs.
void protect_inputs(const Path& output, const std::vector<Path>& inputs);
std::vector<Path> inputs_of(const facts::Setup& setup);

/// Throws InputError, with the nearest id, unless there is such a check.
const checks::Check& check_named(const std::string& id);

}  // namespace fprofdoctor::cli
