#include "engine/scope.hpp"

#include <algorithm>

#include "formats/tool_identity.hpp"
#include "host/files.hpp"
#include "model/clues.hpp"
#include "model/link_inputs.hpp"
#include "model/probe.hpp"
#include "model/profiler.hpp"

namespace fprofdoctor {

namespace {

struct Coverage {
  std::string examined;
  std::string if_sound;  ///< Empty if too little was seen to call it healthy.
  std::string left_out;
  std::vector<NextStep> next;
};

class Surveyor {
 public:
  Surveyor(const Report& report, const Investigation& facts, const Words& invocation)
      : report_(report), facts_(facts), setup_(facts.setup()), invocation_(invocation) {}

  [[nodiscard]] Coverage survey() const {
    if (setup_.subject == Subject::text) return of_text();
    if (facts_.on_probe()) return of_toolchain();
    if (setup_.subject == Subject::sample) return of_sample();
    if (const auto* image = facts_.find<Image>()) return of_program(*image);
    if (!setup_.objects.empty()) return of_objects();
    return {"a profile",
            "the profile is whole",
            "its program was not examined",
            {question("Which program wrote it? Name that file too", "a profile holds only addresses")}};
  }

 private:
  [[nodiscard]] NextStep command(const Words& words, std::string why) const {
    return {.command = command_text(words, report_.recipe.shell), .why = std::move(why)};
  }
  static NextStep question(std::string text, std::string why) {
    return {.question = std::move(text), .why = std::move(why)};
  }

  /// The user's own call, with more options.
  [[nodiscard]] NextStep again_with(const Words& options, std::string why) const {
    Words words = invocation_;
    words.insert(std::ranges::find(words, "--"), options.begin(), options.end());
    return command(words, std::move(why));
  }

  /// The options that start a program here, if any are known.
  [[nodiscard]] std::optional<Words> way_to_start(const Image& image) const {
    if (!setup_.runner.empty() || runs_natively(image, facts_.need<System>())) return Words{};
    if (image.format == Format::pe) return Words{"--runner", "wine"};
    const auto* compiler = facts_.find<Compiler>();
    if (compiler == nullptr || image.loader.interpreter.empty()) return std::nullopt;
    const Path loader = image.loader.interpreter;
    const Path found = join(first_lines(
        facts_.ask(compiler->invocation() + Words{"-print-file-name=" + loader.filename().string()}).output, 1));
    if (!found.is_absolute()) return std::nullopt;
    const std::string processor =
        image.machine == Machine::arm ? "arm" : compiler->target.substr(0, compiler->target.find('-'));
    const Path root = real_path(found.parent_path()).parent_path();
    return Words{"--runner", command_text({"qemu-" + replace_all(processor, "powerpc", "ppc"), "-L", root.string()})};
  }

  [[nodiscard]] NextStep run_again(const Image& image, Words options, const std::string& why) const {
    const std::optional<Words> start = way_to_start(image);
    if (start) options += *start;
    if (start && !options.empty()) return again_with(options, why);
    return question(fmt::format("What can start a {} program here? Give it to --runner, or run your program on its own "
                                "machine and check it with its gmon.out",
                                image.description()),
                    why);
  }

  [[nodiscard]] Coverage of_toolchain() const {
    const auto* trial = facts_.find<ProfilerTrial>();
    if (trial != nullptr && trial->result == ProfilerTrial::Result::present) {
      return {"the compiler",
              "",
              trial->name + " was not run",
              {question(fmt::format("Which program does {} show wrongly? Check that file, with --profiler {}",
                                    trial->name, trial->name),
                        "its lines and names can be examined without the profiler")}};
    }
    if (trial != nullptr || facts_.find<Run>() != nullptr)
      return {"the toolchain", "the toolchain profiles a test program", "no program of yours was examined"};
    Coverage coverage{"the compiler", "", "the probe was never run"};
    if (const auto* image = facts_.find<Image>())
      coverage.next = {run_again(*image, {}, "only a run shows that a profile is written, and is right")};
    return coverage;
  }

  [[nodiscard]] Coverage of_sample() const {
    if (facts_.find<Run>() != nullptr)
      return {"a build of your sources, and its run", "a build of your sources gives a sound profile"};
    Coverage coverage{"a build of your sources", "your sources build for profiling", "they were not run"};
    if (const auto* image = facts_.find<Image>(); image != nullptr && facts_.for_gprof())
      coverage.next = {run_again(*image, setup_.run ? Words{} : Words{"--run"}, "most faults show only in a run")};
    return coverage;
  }

  [[nodiscard]] NextStep watch(const Image& image, const std::string& why) const {
    std::optional<Words> start = way_to_start(image);
    if (!start) return run_again(image, {}, why);
    if (!setup_.runner.empty()) start = {"--runner", command_text(setup_.runner)};
    const Path& file = setup_.launcher.empty() ? setup_.executable : setup_.launcher;
    return command(Words{"fprofdoctor", "check", file_argument(file.string()), "--run"} + *start,
                   why + "; the program's arguments go after --");
  }

  [[nodiscard]] Coverage of_program(const Image& image) const {
    if (!facts_.for_gprof())
      return {"the build", "the build is sound for " + setup_.profiler, "no profile was examined"};
    if (facts_.find<Run>() != nullptr) return {"the build and a run", "the build, its run and its profile are sound"};
    if (facts_.find<Profiles>() != nullptr) {
      Coverage coverage{"the build and its profile", "the build and its profile are sound", "the run was not watched"};
      if (std::ranges::any_of(report_.findings, &Finding::wants_a_run) && !image.is_library)
        coverage.next = {watch(image, "it measures the time that gprof does not see")};
      return coverage;
    }
    if (image.is_library || !image.has_code_bytes()) {
      return {image.is_library ? "a shared library" : "a debug file",
              "",
              "gprof applies only to a program",
              {question("Which program does it belong to? Check that one", "gprof reads a program's own code alone")}};
    }
    Coverage coverage{"the build", "the build is sound", "no profile was examined"};
    // A run would only be wasted until the errors are mended.
    if (report_.verdict != Verdict::broken) coverage.next = {watch(image, "most faults show only in a run")};
    return coverage;
  }

  [[nodiscard]] Coverage of_objects() const {
    const auto* found = facts_.find<LinkInputs>();
    if (found != nullptr && std::ranges::any_of(found->inputs, &LinkInput::is_kernel_module)) {
      return {"a kernel module",
              "",
              "gprof cannot profile the kernel, whatever the flags",
              {command({"sudo", "perf", "top"}, "perf samples the kernel and its modules")}};
    }
    return {"the files for the linker",
            "the files for the linker are sound",
            "no program or profile was examined",
            {question("Which program are they linked into? Check that one", "the link and the run decide the rest")}};
  }

  [[nodiscard]] Coverage of_text() const {
    const bool complains = facts_.need<Pasted>().complains;
    const bool is_build_file = facts_.need<BuildScript>().is_build_file;
    Coverage coverage{is_build_file ? "a build file" : "text",
                      is_build_file ? "the build file shows no fault" : "the text shows no fault",
                      "no program or profile was examined"};
    if (complains) coverage.if_sound.clear();
    coverage.next = {command({"fprofdoctor", "check", report_.recipe.executable, "--run"},
                             "a watched run of the built program shows what text cannot")};
    if (complains && facts_.need<BuildScript>().commands.empty())
      coverage.next.push_back(
          question("What are the exact compile and link commands?", "many causes show in the flags"));
    return coverage;
  }

  const Report& report_;
  const Investigation& facts_;
  const Setup& setup_;
  const Words& invocation_;
};

}  // namespace

void add_scope(Report& report, const Investigation& facts, const ExamineOptions& options) {
  Coverage coverage = Surveyor(report, facts, options.invocation).survey();
  if (report.verdict == Verdict::healthy && (coverage.if_sound.empty() || report.doctor_faulted))
    report.verdict = Verdict::unknown;
  Words parts{report.verdict == Verdict::healthy ? coverage.if_sound : "examined " + coverage.examined};
  if (!report.ignored.empty()) parts[0] += ", apart from " + listed(report.ignored);
  if (!coverage.left_out.empty()) parts.push_back(coverage.left_out);
  report.scope = join(parts, "; ");
  report.next = std::move(coverage.next);
}

}  // namespace fprofdoctor
