#include "diagnose/targets/next_steps.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "base/triple.hpp"
#include "binary/loader.hpp"
#include "binary/platforms.hpp"
#include "diagnose/targets/users_run.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "host/system.hpp"
#include "record/recording.hpp"
#include "toolchain/tool.hpp"

namespace fprofdoctor::diagnose {

namespace {

/// arm-none-eabi-gcc, aarch64-linux-gnu-gcc or avr-gcc
const Pattern cross_compiler(
    R"((?:^|[ /\\])(?:avr|msp430|xtensa|mb|arm\w*|aarch64|riscv\d+|powerpc\w*|mips\w*|s390x|sparc)-\S*(?:cc|\+\+|fortran))");
/// x86_64-w64-mingw32-gfortran
const Pattern windows_compiler("-mingw32-");

bool builds_for_another_machine(const std::string& compiler) {
  return cross_compiler.search(compiler) || (host::host_shell == Shell::sh && windows_compiler.search(compiler));
}

}  // namespace

std::optional<Path> newer_recording(const Setup& setup) {
  if (setup.profiles.empty() || setup.executable.empty() || setup.run) return std::nullopt;
  const Path name = record::usual_recording_of(setup.executable);
  for (const Path& file : {host::in_folder(host::folder_of(setup.profiles[0]), name.string()), name}) {
    if (host::is_file(file) && host::modified_time(file) >= host::modified_time(setup.profiles[0])) return file;
  }
  return std::nullopt;
}

std::optional<NextStep> NextSteps::show_recording() const {
  const auto show = [&](const Path& file, const char* why) {
    return command({"fprofdoctor", "profile", file_argument(file.string())}, why);
  };
  if (const std::optional<Path> file = newer_recording(facts_.setup()))
    return show(*file, "this recording is newer than gmon.out, and has the time in libraries too");
  const auto* recording = facts_.find<record::Recording>();
  if (recording == nullptr || recording->file.empty() || recording->profile.samples.empty()) return std::nullopt;
  return show(recording->file, "the run is saved there, with all of its CPU time by routine and line");
}

std::optional<NextStep> NextSteps::record_as_it_is(const binary::Image& image) const {
  const auto* libraries = facts_.find<binary::LibrarySearch>();
  const bool cannot_start = libraries != nullptr && !libraries->faults.empty();
  if (cannot_start || record::objection_to_tracing(image, plan_of_run(facts_, {}))) return std::nullopt;
  const Path& file = facts_.setup().launcher.empty() ? facts_.setup().executable : facts_.setup().launcher;
  return command({"fprofdoctor", "profile", file_argument(file.string()), "--run"},
                 "it records the program as it is, with no -pg; its arguments go after --");
}

std::optional<NextStep> NextSteps::build_and_profile() const {
  if (!recipe_.project) return std::nullopt;
  const auto* image = facts_.find<binary::Image>();
  const bool runs_here = image != nullptr ? binary::runs_natively(*image, facts_.need<host::System>())
                                          : !builds_for_another_machine(join(recipe_.compiler));
  if (!runs_here) return std::nullopt;
  const project::Project& project = *recipe_.project;
  const bool is_found_from_top =
      project.configured.empty() || project::projects_in(project.top).at(0).configured == project.configured;
  return command({"fprofdoctor", "profile",
                  file_argument((is_found_from_top ? project.top : project.configured).string()), "--build", "--run"},
                 "it builds a copy and records a run, which needs no -pg, with no edit to your files; the program's "
                 "arguments go after --");
}

NextStep NextSteps::command(const Strings& words, std::string why) const {
  return {.command = command_text(words, recipe_.shell), .why = std::move(why)};
}

NextStep NextSteps::question(std::string text, std::string why) {
  return {.question = std::move(text), .why = std::move(why)};
}

NextStep NextSteps::again_with(const Strings& options, std::string why) const {
  Strings words = invocation_;
  words.insert(std::ranges::find(words, "--"), options.begin(), options.end());
  return command(words, std::move(why));
}

/// The options that start a program here, if any are known.
std::optional<Strings> NextSteps::way_to_start(const binary::Image& image) const {
  if (!facts_.setup().runner.empty() || binary::runs_natively(image, facts_.need<host::System>())) return Strings{};
  if (image.format == binary::Format::pe) return Strings{"--runner", "wine"};
  const auto* compiler = facts_.find<toolchain::Compiler>();
  if (compiler == nullptr || image.loader.interpreter.empty()) return std::nullopt;
  const Path loader = image.loader.interpreter;
  const Path found = join(first_lines(
      facts_.ask(compiler->invocation() + Strings{"-print-file-name=" + loader.filename().string()}).output, 1));
  if (!found.is_absolute()) return std::nullopt;
  const std::string processor =
      image.machine == Machine::arm ? "arm" : compiler->target.substr(0, compiler->target.find('-'));
  const Path root = host::real_path(found.parent_path()).parent_path();
  return Strings{"--runner", command_text({"qemu-" + replace_all(processor, "powerpc", "ppc"), "-L", root.string()})};
}

NextStep NextSteps::run_again(const binary::Image& image, Strings options, const std::string& why) const {
  const std::optional<Strings> start = way_to_start(image);
  if (start) options += *start;
  if (start && !options.empty()) return again_with(options, why);
  return question(fmt::format("What can start a {} program here? Give it to --runner, or run your program on its own "
                              "machine and check it with its gmon.out",
                              image.description()),
                  why);
}

NextStep NextSteps::watch(const binary::Image& image, const std::string& why) const {
  std::optional<Strings> start = way_to_start(image);
  if (!start) return run_again(image, {}, why);
  if (!facts_.setup().runner.empty()) start = {"--runner", command_text(facts_.setup().runner)};
  const Path& file = facts_.setup().launcher.empty() ? facts_.setup().executable : facts_.setup().launcher;
  return command(Strings{"fprofdoctor", "check", file_argument(file.string()), "--run"} + *start,
                 why + "; the program's arguments go after --");
}

}  // namespace fprofdoctor::diagnose
