#include "gather/next_steps.hpp"

#include <algorithm>

#include "formats/tool_identity.hpp"
#include "host/files.hpp"

namespace fprofdoctor {

NextStep NextSteps::command(const Words& words, std::string why) const {
  return {.command = command_text(words, recipe_.shell), .why = std::move(why)};
}

NextStep NextSteps::question(std::string text, std::string why) {
  return {.question = std::move(text), .why = std::move(why)};
}

NextStep NextSteps::again_with(const Words& options, std::string why) const {
  Words words = invocation_;
  words.insert(std::ranges::find(words, "--"), options.begin(), options.end());
  return command(words, std::move(why));
}

/// The options that start a program here, if any are known.
std::optional<Words> NextSteps::way_to_start(const Image& image) const {
  if (!facts_.setup().runner.empty() || runs_natively(image, facts_.need<System>())) return Words{};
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

NextStep NextSteps::run_again(const Image& image, Words options, const std::string& why) const {
  const std::optional<Words> start = way_to_start(image);
  if (start) options += *start;
  if (start && !options.empty()) return again_with(options, why);
  return question(fmt::format("What can start a {} program here? Give it to --runner, or run your program on its own "
                              "machine and check it with its gmon.out",
                              image.description()),
                  why);
}

NextStep NextSteps::watch(const Image& image, const std::string& why) const {
  std::optional<Words> start = way_to_start(image);
  if (!start) return run_again(image, {}, why);
  if (!facts_.setup().runner.empty()) start = {"--runner", command_text(facts_.setup().runner)};
  const Path& file = facts_.setup().launcher.empty() ? facts_.setup().executable : facts_.setup().launcher;
  return command(Words{"fprofdoctor", "check", file_argument(file.string()), "--run"} + *start,
                 why + "; the program's arguments go after --");
}

}  // namespace fprofdoctor
