#include "checks/shared/static_links.hpp"

#include <algorithm>

#include "binary/image.hpp"
#include "binary/loader.hpp"
#include "facts/questions.hpp"
#include "project/build_script.hpp"

namespace fprofdoctor::checks {

namespace {

using Library = binary::LibrarySearch::Library;

std::optional<Fix> own_libraries_fix(const std::vector<Library>& libraries, const Strings& suspects, bool is_text) {
  Strings names;
  bool lacks_hooks = false;
  for (const Library& library : libraries) {
    if (!library.is_own || (!has_word(suspects, library.name) && !has_word(suspects, library.file_name))) continue;
    names.push_back(library.name);
    lacks_hooks = lacks_hooks || !library.has_hooks;
  }
  if (names.empty()) return std::nullopt;
  Fix fix{
      fmt::format("Link the code of your own {} into the program{}", listed(names),
                  is_text ? "; configure does so with --disable-shared, and CMake with -DBUILD_SHARED_LIBS=OFF" : ""),
      {{Change::Kind::link_own_libraries}}};
  if (std::ranges::all_of(libraries,
                          [](const Library& library) { return !library.is_own || library.works_as_archive; }))
    fix.changes[0].words = {"archives"};
  if (lacks_hooks) fix.changes.push_back(add_flag("-pg", Step::compile));
  return fix;
}

std::vector<Library> libraries_at_hand(const Facts& facts) {
  if (facts.find<binary::Image>() != nullptr) {
    const binary::LibrarySearch* search = other_libraries(facts);
    return search != nullptr ? search->libraries : std::vector<Library>();
  }
  std::vector<Library> libraries;
  const Observed<LibraryUse> use = library_use(facts);
  for (const std::string& name : use.value.own) libraries.push_back({.name = name, .is_own = true, .has_hooks = true});
  return libraries;
}

/// -static fails on a link that names a shared library by its file, as CMake's do.
bool names_shared_library(const Facts& facts) {
  const auto* script = facts.find<project::BuildScript>();
  return script != nullptr && std::ranges::any_of(script->commands, [](const project::BuildCommand& command) {
           return command.links && std::ranges::any_of(command.words, [&](const std::string& word) {
                    return !word.starts_with('-') && word != command.output &&
                           (word.ends_with(".so") || contains(word, ".so."));
                  });
         });
}

}  // namespace

std::vector<Fix> static_link_fixes(const Facts& facts, const Strings& suspects) {
  const auto* image = facts.find<binary::Image>();
  const std::vector<Library> libraries = libraries_at_hand(facts);
  const auto is_fortrans = [](const std::string& name) { return name.starts_with("libgfortran"); };
  const Fix for_fortran{"Link with -static-libgfortran, so that libgfortran's intrinsics get rows",
                        {add_flag("-static-libgfortran", Step::link)}};
  std::vector<Fix> fixes;
  const bool fortran_leads = !suspects.empty() && is_fortrans(suspects[0]);
  if (fortran_leads) fixes.push_back(for_fortran);
  if (const std::optional<Fix> fix = own_libraries_fix(libraries, suspects, image == nullptr)) fixes.push_back(*fix);

  // MPI does not link statically, and a static OpenMP program crashes at exit with glibc. That one is offered only
  // where the user's sources are at hand to try it on.
  const bool risky = image != nullptr ? image->format == binary::Format::elf && image->needs_library("libgomp")
                                      : sign_of(facts, Trait::uses_openmp).has_value();
  const bool is_kernels = !suspects.empty() && contains(suspects[0], "vdso");
  const bool cannot_link =
      sign_of(facts, Trait::starts_ranks) || names_shared_library(facts) ||
      std::ranges::any_of(libraries, [](const Library& library) { return library.is_own || library.lacks_archive; });
  if (sign_of(facts, Trait::is_static) || is_kernels)
    return {{"No way of linking shows this time to gprof. A recording has it"}};
  if (!cannot_link && (!risky || !facts.setup().sources.empty())) {
    fixes.push_back({std::string("Link with -static, so that every library routine gets a row") +
                         (risky ? "; with OpenMP, that can crash the program" : ""),
                     {add_flag("-static", Step::link)}});
  }
  if (fixes.empty() || risky) {
    fixes.push_back({fmt::format("Link the static version (.a) of {}, or record the run, which sees libraries",
                                 suspects.empty() ? "the library that matters" : suspects[0])});
  }
  if (!fortran_leads && std::ranges::any_of(suspects, is_fortrans)) fixes.push_back(for_fortran);
  return fixes;
}

}  // namespace fprofdoctor::checks
