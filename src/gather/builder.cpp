#include "gather/builder.hpp"

#include "formats/file_kind.hpp"
#include "formats/fortran_modules.hpp"
#include "formats/runtime_code.hpp"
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
    if (!facts.on_probe()) facts.announce("compiling " + std::string(base_name(source)));
    const std::string stem = Path(source).stem().string();
    objects.push_back(has_word(objects, stem + ".o") || starts_with_any(stem, {"-", "@"})
                          ? fmt::format("{}{}.o", objects.size(), stem)
                          : stem + ".o");
    build.compiles.push_back(
        call(driver_for(source, compiler), anchored(plan.compile_flags) + Words{"-c", source, "-o", objects.back()}));
    if (!build.compiles.back().succeeded()) return build;
    build.objects.push_back(plan.folder / objects.back());
  }
  build.link = call(compiler.command, objects + anchored(plan.link_flags) +
                                          Words{"-o", plan.program + (targets_windows(compiler.target) ? ".exe" : "")});
  for (const Path& file : {plan.folder / plan.program, plan.folder / (plan.program + ".exe")}) {
    if (build.link->succeeded() && is_file(file) &&
        kind_of_file(file, read_file(file, sniff_size)) == FileKind::executable)
      build.executable = file;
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

Build build_sample(const Investigation& facts) {
  const Setup& setup = facts.setup();
  std::vector<ModuleUse> modules;
  bool has_cxx = false;
  for (const Path& source : setup.sources) {
    const std::optional<Language> language = source_language(source.string());
    modules.push_back(language == Language::fortran ? scan_modules(read_file(source, largest_text)) : ModuleUse());
    has_cxx = has_cxx || language == Language::cxx;
  }
  // Built where the user stands, the sources would find that folder's modules and headers.
  BuildPlan plan{
      facts.new_folder("build"), {}, setup.compile_flags + Words{"-I" + working_directory().string()}, {}, "app", 600};
  Words as_named;
  for (const std::size_t index : compile_order(modules)) {
    plan.sources.push_back(absolute_path(setup.sources[index]).string());
    as_named.push_back(setup.sources[index].string());
  }
  for (const Path& object : setup.objects) plan.link_flags.push_back(absolute_path(object).string());
  plan.link_flags += setup.link_flags;
  const Language driver = facts.need<Compiler>().language;
  if (has_cxx && driver != Language::cxx) plan.link_flags.emplace_back("-lstdc++");
  if (driver == Language::c) plan.link_flags.emplace_back("-lm");
  Build build = carry_out(plan, facts);
  build.sources = std::move(as_named);
  return build;
}

}  // namespace fprofdoctor
