#include <map>

#include "binary/link_inputs.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "toolchain/build.hpp"

namespace fprofdoctor::checks::underscore_mismatch {

namespace {

Strings twins_of(const std::string& name) {
  Strings twins{name + "_", name + "__"};
  if (name.ends_with('_')) twins.push_back(name.substr(0, name.size() - 1));
  return twins;
}

Outcome judge(const Facts& facts) {
  if (!facts.setup().sources.empty() && facts.need<toolchain::Build>().executable) return passed("the program links");
  const std::vector<binary::LinkInput>& inputs = facts.need<binary::LinkInputs>().inputs;
  std::map<std::string_view, const binary::LinkInput*> home;
  for (const binary::LinkInput& input : inputs) {
    for (const std::string& name : input.defined) home.emplace(name, &input);
  }
  Strings evidence;
  std::size_t count = 0;
  bool caller_has_fewer = false;
  bool doubled = false;
  // A library's own wrappers call the same name without the underscore, in a library that may not be given.
  const bool has_objects = std::ranges::any_of(inputs, &binary::LinkInput::is_object);
  for (const binary::LinkInput& user : inputs) {
    if (user.in_archive || (has_objects && !user.is_object)) continue;
    for (const std::string& name : user.undefined) {
      if (home.contains(name) || name.starts_with('_')) continue;
      for (const std::string& other : twins_of(name)) {
        const auto found = home.find(other);
        if (found == home.end() || found->second == &user) continue;
        caller_has_fewer = other.size() > name.size();
        doubled = name.ends_with("__") || other.ends_with("__");
        if (++count <= 4)
          evidence.push_back(
              fmt::format("{} asks for {}, and {} has {}.", user.name, name, found->second->name, other));
        break;
      }
    }
  }
  if (count == 0) return passed("no missing name has a twin that differs by an underscore");

  evidence.emplace_back("These flags have nothing to do with source lines or profiling, whatever a forum says.");
  Finding finding{.summary = fmt::format("The link fails because {} by an underscore",
                                         count == 1 ? "a name differs" : with_commas(count) + " names differ"),
                  .evidence = evidence};
  Changes removal;
  for (const Strings& flag : std::vector<Strings>{
           {"-fno-underscoring"}, {"-assume", "nounderscore"}, {"-fsecond-underscore"}, {"-Msecond_underscore"}}) {
    if (has_word(facts.setup().compile_flags, flag.back())) removal.push_back({Change::Kind::remove_flag, flag});
  }
  if (removal.empty()) removal = {remove_flag(doubled ? "-fsecond-underscore" : "-fno-underscoring")};
  finding.fixes.push_back({doubled
                               ? "Compile both sides without -fsecond-underscore (nvfortran: -Msecond_underscore)"
                               : fmt::format("Compile the {} without -fno-underscoring (Intel: -assume nounderscore)",
                                             caller_has_fewer ? "caller" : "library"),
                           removal});
  finding.fixes.push_back({"If one side is C, declare the routine with bind(C) on the Fortran side"});
  return finding;
}

Finding from_text(const Facts& facts) {
  return {.summary = "The link fails because names differ by an underscore",
          .fixes = {{"Drop -assume nounderscore, -fno-underscoring or -fsecond-underscore",
                     flags_to_drop(
                         facts, [](std::string_view flag) { return contains(flag, "underscor"); }, "-fno-underscoring",
                         Step::both)}}};
}

}  // namespace

Rule rule() { return {.judge = judge, .for_any_profiler = true, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::underscore_mismatch
