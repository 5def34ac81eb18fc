#include "gather/builder.hpp"

#include "formats/command_line.hpp"
#include "formats/flags.hpp"
#include "formats/fortran_modules.hpp"
#include "formats/runtime_code.hpp"
#include "formats/signature.hpp"
#include "formats/tool_identity.hpp"
#include "gather/tools.hpp"
#include "host/files.hpp"

namespace fprofdoctor {

namespace {

struct BuildPlan {
  Path folder;
  Words sources;
  Words compile_flags;
  Words link_flags;
  std::string program;
  double deadline_seconds;
};

/// GCC's drivers take every language. Other Fortran compilers need the system's C compiler beside them.
Words driver_for(const std::string& source, const Compiler& compiler) {
  const Language language = source_language(source).value_or(compiler.language);
  if (compiler.language != Language::fortran || compiler.family == Family::gnu || language == Language::fortran)
    return compiler.command;
  return {language == Language::cxx ? "c++" : "cc"};
}

/// The flags without those that would make the compiler write into the user's folders. Modules are still read there.
Words without_outputs(const Words& flags) {
  Words kept;
  for (const Words& flag : group_flags(flags)) {
    const std::string& name = flag[0];
    const bool names_output =
        is_one_of(name, {"-o", "-MF", "-dumpdir", "-dumpbase"}) ||
        starts_with_any(name, {"-MF", "-Wl,-Map", "-Wl,--Map", "-Wl,--out-implib", "-Wp,-M", "-qopt-report-file="}) ||
        (starts_with_any(name, {"-fopt-info", "-fdump-"}) && contains(name, "="));
    if (is_one_of(name, {"-J", "-module", "-module-dir"}) || name.starts_with("-J")) {
      kept.push_back("-I" + (flag.size() > 1 ? flag[1] : name.substr(2)));
    } else if (!names_output) {
      kept += flag;
    }
  }
  return kept;
}

std::string object_name(const std::string& source, const Words& earlier) {
  const std::string stem = Path(source).stem().string();
  const bool is_awkward = has_word(earlier, stem + ".o") || starts_with_any(stem, {"-", "@"});
  return is_awkward ? fmt::format("{}{}.o", earlier.size(), stem) : stem + ".o";
}

/// What carry_out does, in as few commands as have the same effect.
std::vector<Words> commands_for(const BuildPlan& plan, const Compiler& compiler) {
  std::vector<Words> commands;
  Words objects;
  Words open_call;
  for (const std::string& source : plan.sources) {
    const Words call = driver_for(source, compiler) + without_outputs(plan.compile_flags) + Words{"-c"};
    objects.push_back(object_name(source, objects));
    const bool has_usual_name = objects.back() == Path(source).stem().string() + ".o";
    if (call != open_call || !has_usual_name) commands.push_back(call);
    commands.back() += has_usual_name ? Words{source} : Words{source, "-o", objects.back()};
    open_call = has_usual_name ? call : Words();
  }
  commands.push_back(compiler.command + objects + without_outputs(plan.link_flags) +
                     Words{"-o", plan.program + (targets_windows(compiler.target) ? ".exe" : "")});
  return commands;
}

BuildPlan plan_as_typed(const Investigation& facts, const Setup& setup) {
  std::vector<ModuleUse> modules;
  bool has_cxx = false;
  for (const Path& source : setup.sources) {
    const std::optional<Language> language = source_language(source.string());
    modules.push_back(language == Language::fortran ? scan_modules(read_file(source, largest_text)) : ModuleUse());
    has_cxx = has_cxx || language == Language::cxx;
  }
  BuildPlan typed{{}, {}, setup.compile_flags, {}, "app", 600};
  for (const std::size_t index : compile_order(modules)) typed.sources.push_back(setup.sources[index].string());
  for (const Path& object : setup.objects) typed.link_flags.push_back(file_argument(object.string()));
  typed.link_flags += setup.link_flags;
  const Language driver = facts.need<Compiler>().language;
  if (has_cxx && driver != Language::cxx) typed.link_flags.emplace_back("-lstdc++");
  if (driver == Language::c) typed.link_flags.emplace_back("-lm");

  return typed;
}

Build carry_out(const BuildPlan& plan, const Investigation& facts) {
  const auto& compiler = facts.need<Compiler>();
  const auto call = [&](const Words& driver, const Words& arguments) {
    Command command = facts.tool_command(
        (driver == compiler.command ? anchored(compiler.invocation()) : driver) + arguments, plan.folder);
    command.deadline_seconds = facts.setup().timeout.value_or(plan.deadline_seconds);
    // A compiler that is stopped cannot remove its own temporary files.
    for (const char* name : {"TMPDIR", "TMP", "TEMP"}) command.environment.set(name, plan.folder.string());
    Execution execution = facts.run(command);
    execution.command = driver + arguments;
    return execution;
  };

  Build build;
  Words objects;
  for (const std::string& source : plan.sources) {
    if (Path(source).is_absolute()) facts.announce("compiling " + std::string(base_name(source)));
    objects.push_back(object_name(source, objects));
    build.compiles.push_back(call(driver_for(source, compiler), anchored(without_outputs(plan.compile_flags)) +
                                                                    Words{"-c", source, "-o", objects.back()}));
    if (!build.compiles.back().succeeded()) return build;
    build.objects.push_back(plan.folder / objects.back());
  }
  build.link = call(compiler.command, objects + anchored(without_outputs(plan.link_flags)) +
                                          Words{"-o", plan.program + (targets_windows(compiler.target) ? ".exe" : "")});
  for (const Path& file : {plan.folder / plan.program, plan.folder / (plan.program + ".exe")}) {
    if (build.link->succeeded() && is_file(file) && is_image(read_file(file, sniff_size))) build.executable = file;
  }
  return build;
}

}  // namespace

Build build_probe(const Investigation& facts, const Words& compile_flags, const Words& link_flags) {
  const Language language = facts.need<Compiler>().language;
  BuildPlan plan{facts.new_folder("build"),
                 {language == Language::cxx ? "probe.cpp" : "probe.c"},
                 compile_flags,
                 link_flags,
                 "probe",
                 60};
  if (language == Language::fortran) plan.sources = {"probe_work.f90", "probe_main.f90"};
  for (const EmbeddedFile& file : probe_files()) write_scratch_file(plan.folder / file.name, file.text);
  return carry_out(plan, facts);
}

std::vector<Words> sample_commands(const Investigation& facts, const Setup& setup) {
  Compiler compiler = facts.need<Compiler>();
  if (!setup.compiler.empty()) compiler.command = setup.compiler;
  return commands_for(plan_as_typed(facts, setup), compiler);
}

Build build_sample(const Investigation& facts) {
  BuildPlan plan = plan_as_typed(facts, facts.setup());
  plan.folder = facts.new_folder("build");
  for (std::string& source : plan.sources) source = absolute_path(source).string();
  // Built where the user stands, the sources would find that folder's modules and headers.
  plan.compile_flags.push_back("-I" + working_directory().string());
  return carry_out(plan, facts);
}

}  // namespace fprofdoctor
