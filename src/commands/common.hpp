#pragma once

#include "gather/investigation.hpp"
#include "host/user_files.hpp"
#include "model/check.hpp"
#include "render/terminal.hpp"

namespace fprofdoctor {

/// For `profile` and `repair`: a Setup with an executable and profiles. Throws InputError.
Setup setup_for_data(const Words& inputs, const std::string& gprof);
/// Throws InputError unless some of the data is whole, and all that is whole is the executable's.
void require_fitting_data(const Investigation& facts);

/// Throws InputError if writing `output` would replace one of the inputs.
void protect_inputs(const Path& output, const std::vector<Path>& inputs);
std::vector<Path> inputs_of(const Setup& setup);

TerminalStyle style_for(const std::string& output_file);
/// To the file, or to standard output if there is none.
void deliver(const std::string& text, const std::string& output_file);

void tell_of(const std::vector<KeptFile>& kept);

/// Throws InputError, with the nearest id, unless there is such a check.
const Check& check_named(const std::string& id);

}  // namespace fprofdoctor
