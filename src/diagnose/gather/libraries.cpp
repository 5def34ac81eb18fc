#include "base/triple.hpp"
#include "binary/platforms.hpp"
#include "diagnose/gather/gatherers.hpp"
#include "diagnose/inputs/wrappers.hpp"
#include "facts/questions.hpp"
#include "host/files.hpp"

namespace fprofdoctor::diagnose {

namespace {

std::vector<Path> toolchain_folders(const Investigation& facts, const std::string& name) {
  std::vector<Path> folders{host::folder_of(facts.need<binary::Image>().path),
                            host::folder_of(facts.need<binary::Image>().path) / "../lib",
                            facts.need<host::System>().working_directory};
  const auto* compiler = facts.find<toolchain::Compiler>();
  const auto* matching = compiler == nullptr ? facts.find<MatchingCompiler>() : nullptr;
  if (compiler == nullptr && matching == nullptr) return folders;
  const Strings command = compiler != nullptr ? compiler->invocation() : matching->command;
  folders.insert(
      folders.begin(),
      host::folder_of(join(first_lines(facts.ask(command + Strings{"-print-file-name=" + name}).output, 1))));
  if (compiler != nullptr)
    folders.insert(folders.end(),
                   {compiler->installation / "bin", compiler->installation / "lib64", compiler->installation / "lib"});
  return folders;
}

}  // namespace

binary::LibrarySearch gather_library_search(const Investigation& facts) {
  const auto& image = facts.need<binary::Image>();
  const Strings& runner = facts.setup().runner;
  const bool under_wine =
      image.format == binary::Format::pe && !runner.empty() && base_name(runner[0]).starts_with("wine");
  const auto& system = facts.need<host::System>();
  const bool other_width = image.format == binary::Format::elf && image.machine != machine_of(system.machine);
  if (!under_wine && (!binary::runs_natively(image, system) || other_width))
    not_applicable("the program is for another system");
  host::Environment environment = facts.environment();
  if (const std::optional<Path> wrapper = libtool_wrapper_of(image.path))
    environment.set("LD_LIBRARY_PATH", library_path_of(*wrapper) + environment.get("LD_LIBRARY_PATH"));
  return binary::find_libraries(image, {system, environment, !has_known_answer(facts),
                                        [&](const std::string& name) { return toolchain_folders(facts, name); }});
}

}  // namespace fprofdoctor::diagnose
