#include "binary/library_routines.hpp"
#include "facts/observations.hpp"
#include "posts/readers.hpp"

namespace fprofdoctor::posts {

void read_libraries(const Post& post, Account& account) {
  auto& [use, source] = account.libraries;
  // perf has measured it.
  if (!use.others.empty()) return;
  // Other profilers do see them.
  if (account.profiler != "gprof") return;
  source.confidence = Confidence::likely;
  const auto add = [&](Strings& names, std::string_view name, const Source& its_source) {
    if (names.size() < 8) add_once(names, name);
    if (source.evidence.size() < 2) source = source + its_source;
  };
  for (const project::BuildCommand& command : post.script.commands) {
    if (has_word(command.words, "-shared") && !command.output.empty() && !command.uncertain)
      add(use.own, base_name(command.output), source_of(command));
  }
  for (const Prose::Hit& hit : post.prose.descriptions("library-file")) {
    const std::string_view name = base_name(hit.words[0]);
    if (!binary::is_runtime_library(name) && !binary::is_mpi_library(name) && !name.starts_with('.') &&
        !has_term(hit.clause->words, "numerical-library"))
      add(use.own, name, hit.source);
  }
  for (const Prose::Hit& hit : post.prose.descriptions("numerical-library"))
    add(use.others, hit.words[0].substr(hit.words[0].starts_with("-l") ? 2 : 0), hit.source);
  if (const auto hit = use.own.empty() && use.others.empty() ? post.prose.describes("own-library") : std::nullopt)
    add(use.own, "shared libraries", hit->source);

  for (const auto& [name, library] :
       {std::pair{"intrinsic", "libgfortran"}, {"mathematics", "libm"}, {"c-library", "libc"}}) {
    const bool is_fortrans = name == std::string_view("intrinsic");
    if (is_fortrans && account.platform.language != Language::fortran) continue;
    for (const Prose::Hit& hit : post.prose.descriptions(name)) {
      const std::string routine = has_word(hit.words, "index") ? "index" : hit.words.back();
      if (!routine.starts_with("intrinsic") && routine != library)
        add(use.routines, is_fortrans ? upper(routine) : routine, hit.source);
      add(use.others, library, hit.source);
    }
  }
}

}  // namespace fprofdoctor::posts
