#include "analysis/instrumentation.hpp"
#include "formats/binary_reader.hpp"
#include "formats/file_kind.hpp"
#include "formats/flags.hpp"
#include "formats/tool_identity.hpp"
#include "gather/gatherers.hpp"
#include "gather/tools.hpp"
#include "host/files.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

namespace {

Words write_probe(const Path& folder, Language language) {
  for (const EmbeddedFile& file : probe_files()) write_file(folder / file.name, file.text);
  if (language == Language::fortran) return {"probe_work.f90", "probe_main.f90"};
  return {language == Language::cxx ? "probe.cpp" : "probe.c"};
}

Build build_with(const Investigation& facts, const Words& compile_flags, const Words& link_flags) {
  const auto& compiler = facts.need<Compiler>();
  const Path folder = facts.new_folder("build");
  const auto call = [&](const Words& arguments) {
    Command command = facts.tool_command(anchored(compiler.invocation()) + arguments, folder);
    // A compiler that is stopped cannot remove its own temporary files.
    for (const char* name : {"TMPDIR", "TMP", "TEMP"}) command.environment.set(name, folder.string());
    Execution execution = facts.run(command);
    execution.command = compiler.command + arguments;
    return execution;
  };

  Build build;
  Words objects;
  for (const std::string& source : write_probe(folder, compiler.language)) {
    objects.push_back(Path(source).stem().string() + ".o");
    build.compiles.push_back(call(anchored(compile_flags) + Words{"-c", source, "-o", objects.back()}));
    if (!build.compiles.back().succeeded()) return build;
  }
  build.link =
      call(objects + anchored(link_flags) + Words{"-o", targets_windows(compiler.target) ? "probe.exe" : "probe"});
  for (const char* name : {"probe", "probe.exe"}) {
    if (!build.link->succeeded() || !is_file(folder / name)) continue;
    if (kind_of_file(folder / name, read_file(folder / name, sniff_size)) == FileKind::executable)
      build.executable = folder / name;
  }
  return build;
}

bool is_profiled(const Instrumentation& found) { return found.compiled != Known::no && found.linked != Known::no; }

bool is_profiled(const Build& build) {
  try {
    return build.executable && is_profiled(find_instrumentation(read_binary(*build.executable)));
  } catch (const InputError&) {
    return false;
  }
}

Words without_pg(Words flags) {
  std::erase(flags, "-pg");
  return flags;
}

bool builds_without_pg(const Investigation& facts, const Words& compile_flags, const Words& link_flags) {
  return build_with(facts, without_pg(compile_flags), without_pg(link_flags)).executable.has_value();
}

/// Adds the user's flags one by one to a set-up that works, and keeps those that leave it working.
std::vector<BuildFault::Culprit> find_culprits(const Investigation& facts, Setup good) {
  const Setup& given = facts.setup();
  const std::vector<Words> compile_groups = group_flags(given.compile_flags);
  const std::vector<Words> link_groups = group_flags(given.link_flags);
  const auto is_in = [](const std::vector<Words>& groups, const Words& flag) {
    return std::ranges::find(groups, flag) != groups.end();
  };
  std::vector<Words> tried{{"-pg"}, {"-g"}};
  std::vector<BuildFault::Culprit> culprits;
  for (const Words& flag : group_flags(given.compile_flags + given.link_flags)) {
    if (is_in(tried, flag)) continue;
    tried.push_back(flag);
    Step step = is_in(link_groups, flag) ? Step::link : Step::compile;
    if (step == Step::link && is_in(compile_groups, flag)) step = Step::both;
    facts.announce("building the probe with " + join(flag));
    Setup trial = with_changes(good, {{Change::Kind::add_flag, flag, step}});
    const Build build = build_with(facts, trial.compile_flags, trial.link_flags);
    if (is_profiled(build)) {
      good = std::move(trial);
    } else if (build.executable) {
      culprits.push_back({flag, step, false, {}});
    } else {
      const bool fails_alone =
          !defeats_profiling(flag[0]) && !builds_without_pg(facts, trial.compile_flags, trial.link_flags);
      culprits.push_back({flag, step, fails_alone, build.complaint()});
    }
  }
  return culprits;
}

}  // namespace

Build gather_build(const Investigation& facts) {
  if (facts.need<Compiler>().no_answer) not_applicable("the compiler does not answer");
  facts.announce("building the probe");
  return build_with(facts, facts.setup().compile_flags, facts.setup().link_flags);
}

BuildFault gather_build_fault(const Investigation& facts) {
  using enum BuildFault::Cause;
  const auto& build = facts.need<Build>();
  const Setup& setup = facts.setup();
  const bool asked_for_pg = has_word(setup.compile_flags, "-pg") && has_word(setup.link_flags, "-pg");
  const auto* instrumentation = facts.find<Instrumentation>();
  if (instrumentation != nullptr && (is_profiled(*instrumentation) || !asked_for_pg)) return {};
  // A compiler that hangs or floods would only do so again.
  if (build.last_step().was_stopped()) return {compiler, {}, build};

  facts.announce("finding out why the probe fails");
  const Setup plain;
  const Build bare = users_flags(setup).empty() ? build : build_with(facts, plain.compile_flags, plain.link_flags);
  if (is_profiled(bare)) {
    std::vector<BuildFault::Culprit> culprits = find_culprits(facts, plain);
    return {culprits.empty() ? compiler : flags, std::move(culprits), build};
  }
  if (bare.executable) return {pg, {}, bare};
  const Build unprofiled = build_with(facts, {}, {});
  if (unprofiled.executable) return {pg, {}, bare};
  // Some compilers work only with the user's flags, such as --sysroot.
  if (!users_flags(setup).empty() &&
      (build.executable || builds_without_pg(facts, setup.compile_flags, setup.link_flags)))
    return {pg, {}, build};
  return {compiler, {}, unprofiled};
}

}  // namespace fprofdoctor
