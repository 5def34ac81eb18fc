// Exit statuses prove nothing: gprofng has been seen to report a tenth of the time and succeed. So each profiler's
// answer is held against the probe's known one.
#include "analysis/findings.hpp"
#include "formats/command_line.hpp"
#include "formats/profiler_output.hpp"
#include "formats/tool_identity.hpp"
#include "gather/builder.hpp"
#include "gather/gatherers.hpp"
#include "gather/tools.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"

namespace fprofdoctor {

namespace {

using TrialResult = ProfilerTrial::Result;
constexpr ProbeRoutine heavy = probe_answer[0];

class ProfilerTester {
 public:
  ProfilerTester(const Investigation& facts, const std::string& name)
      : facts_(facts), trial_{.name = name, .title = name} {}

  ProfilerTrial run() && {
    facts_.announce("trying " + trial_.name);
    if (trial_.name == "perf") try_perf();
    if (trial_.name == "gprofng") try_gprofng();
    if (trial_.name == "callgrind") try_callgrind();
    if (trial_.name == "gcov") try_gcov();
    if (trial_.name == "vtune" && (locate({"vtune"}) || locate({"amplxe-cl"}))) trial_.result = TrialResult::present;
    if (trial_.name == "instruments" && locate({"xctrace"})) trial_.result = TrialResult::present;
    if (trial_.result == TrialResult::absent)
      trial_.evidence = {fmt::format("No folder on PATH has a program named {}.", looked_for_)};
    return std::move(trial_);
  }

 private:
  bool locate(const Words& command) {
    if (looked_for_.empty()) looked_for_ = command[0];
    const std::optional<Path> path = facts_.environment().find(command[0]);
    if (!path) return false;
    tool_ = identify_tool(facts_, command, *path);
    trial_.title = tool_.title();
    return true;
  }

  bool prepare(const Words& command, const Words& extra_flags = {}) {
    if (!locate(command)) return false;
    if (!runs_natively(facts_.need<Image>(), facts_.need<System>())) not_applicable("the probe is for another system");
    const Setup& setup = facts_.setup();
    const Build build = extra_flags.empty()
                            ? facts_.need<Build>()
                            : build_probe(facts_, setup.compile_flags + extra_flags, setup.link_flags + extra_flags);
    trial_.result = TrialResult::refused;
    if (!build.executable)
      trial_.evidence = Words{fmt::format("The probe does not build with {}:", join(extra_flags))} + build.complaint();
    probe_ = build.executable.value_or(Path());
    if (build.executable) require_runnable(probe_);
    return build.executable.has_value();
  }

  /// Runs the profiler beside the probe, and notes the command as the one to advise.
  std::optional<std::string> call_tool(const Words& arguments) {
    trial_.commands.push_back(
        replace_all(command_text(tool_.command + arguments), shell_word(probe_.string()), "./app"));
    return call(tool_.invocation() + arguments);
  }

  /// Its output, or nothing if it failed.
  std::optional<std::string> call(const Words& words) {
    const Execution execution = facts_.run(facts_.tool_command(words, probe_.parent_path()));
    if (execution.succeeded()) return execution.output;
    trial_.is_forbidden = contains_any(execution.all_output(), {"paranoid", "Permission", "not permitted"});
    trial_.evidence = Words{fmt::format("{} {}:", base_name(words[0]), execution.how_it_ended())} +
                      first_lines(execution.all_output(), 4);
    return std::nullopt;
  }

  /// With optimisation, the probe's routines may be merged into their callers.
  [[nodiscard]] bool has_heavy_routine() const {
    const auto& routines = facts_.need<CodeMap>().routines;
    return std::ranges::any_of(routines, [](const Routine& routine) { return contains(routine.symbol, heavy.name); });
  }

  void judge_times(double seconds, double heavy_seconds) {
    const double expected = heavy.seconds + probe_answer[1].seconds;
    const bool right =
        seconds > 0.4 * expected && seconds < 3 * expected && (!has_heavy_routine() || heavy_seconds > 0.4 * seconds);
    trial_.result = right ? TrialResult::passed : TrialResult::misreports;
    trial_.evidence = {fmt::format("The probe computes for {:.2f} s, {} of it in {}. {} reports {:.2f} s, and {}.",
                                   expected, percent(heavy.seconds, expected), heavy.name, trial_.name, seconds,
                                   percent(heavy_seconds, seconds))};
  }

  void judge_calls(std::uint64_t calls) {
    trial_.result =
        calls == heavy.calls || (calls == 0 && !has_heavy_routine()) ? TrialResult::passed : TrialResult::misreports;
    trial_.evidence = {
        fmt::format("{} is called {} times, and {} reports {}.", heavy.name, heavy.calls, trial_.name, calls)};
  }

  void try_perf() {
    constexpr double rate = 999;
    if (!prepare({"perf"})) return;
    // Its cache of executables would be left in the user's home.
    if (!call_tool(Words{"record", "-N", "-e", "cpu-clock:u", "-F", "999", probe_.string()})) return;
    const std::optional<std::string> report = call_tool(Words{"report", "--stdio", "-n", "--sort", "symbol"});
    const ProfilerAnswer answer = read_perf_report(report.value_or(""), heavy.name);
    if (report) judge_times(answer.total / rate, answer.routine / rate);
  }

  void try_gprofng() {
    if (!prepare({"gprofng"}) || !call_tool(Words{"collect", "app", "-o", "run.er", probe_.string()})) return;
    const std::optional<std::string> report = call_tool(Words{"display", "text", "-functions", "run.er"});
    const ProfilerAnswer answer = read_gprofng_report(report.value_or(""), heavy.name);
    if (report) judge_times(answer.total, answer.routine);
  }

  void try_callgrind() {
    const Words options{"-q", "--tool=callgrind", "--callgrind-out-file=calls.out", "--compress-strings=no",
                        "--vgdb=no"};
    if (!prepare({"valgrind"}) || !call_tool(options + Words{probe_.string()})) return;
    judge_calls(read_callgrind_file(try_read_file(probe_.parent_path() / "calls.out").value_or(""), heavy.name).calls);
    if (facts_.environment().find("callgrind_annotate") && call({"callgrind_annotate", "calls.out"}))
      trial_.commands.emplace_back("callgrind_annotate calls.out");
  }

  /// Each version of GCC needs its own.
  [[nodiscard]] Words matching_gcov() const {
    const auto& compiler = facts_.need<Compiler>();
    if (compiler.family == Family::clang) return {"llvm-cov", "gcov"};
    const std::optional<CompilerName> name = parse_compiler_name(program_name(compiler.name()));
    const std::string own = name ? replace_all(compiler.name(), name->base, "gcov") : "gcov";
    const bool by_path = Path(compiler.command[0]).has_parent_path();
    const std::optional<Path> path =
        facts_.environment().find(by_path ? (compiler.path.parent_path() / own).string() : own);
    return path ? shortest_command(facts_, *path) : Words{"gcov"};
  }

  void try_gcov() {
    const Words gcov = matching_gcov();
    if (!prepare(gcov, {"--coverage"}) || !call({probe_.string()})) return;
    const Path folder = probe_.parent_path();
    Words data = names_in(folder);
    std::erase_if(data, [](const std::string& file) { return !file.ends_with(".gcda"); });
    if (data.empty()) trial_.evidence = {"The compiler accepts --coverage, and the probe writes no .gcda file."};
    if (data.empty() || !call_tool(Words{"-b"} + data)) return;
    std::uint64_t calls = 0;
    for (const std::string& file : names_in(folder)) {
      if (file.ends_with(".gcov")) calls += read_gcov_file(read_file(folder / file), heavy.name).calls;
    }
    judge_calls(calls);
  }

  const Investigation& facts_;
  ProfilerTrial trial_;
  std::string looked_for_;
  Tool tool_;
  Path probe_;
};

}  // namespace

ProfilerTrial gather_profiler_trial(const Investigation& facts) {
  if (facts.setup().profiler == "gprof") not_applicable("the profiler is gprof");
  if (!has_known_answer(facts)) not_applicable("a build can be checked without its profiler");
  return ProfilerTester(facts, facts.setup().profiler).run();
}

WorkingProfiler gather_working_profiler(const Investigation& facts) {
  if (!facts.target().is_here()) not_applicable("the text is about another machine");
  const Setup probe{.compiler = facts.need<MatchingCompiler>().command,
                    .path_first = facts.setup().path_first,
                    .timeout = facts.setup().timeout};
  const Investigation plain(with_changes(probe, {{Change::Kind::use_profiler, {"perf"}}}), facts.workbench());
  for (const char* name : {"perf", "gprofng", "callgrind"}) {
    if (name == facts.setup().profiler) continue;
    if (ProfilerTrial trial = ProfilerTester(plain, name).run(); trial.result == TrialResult::passed)
      return {std::move(trial)};
  }
  not_known("no other profiler passes on this machine");
}

}  // namespace fprofdoctor
