// One libFuzzer program for every parser that is written here; FUZZ_TARGET chooses among them. tools/fuzz runs it.
#include <cstdlib>

#include "analysis/clues.hpp"
#include "formats/archive.hpp"
#include "formats/build_files.hpp"
#include "formats/command_line.hpp"
#include "formats/flags.hpp"
#include "formats/fortran_modules.hpp"
#include "formats/gmon_reader.hpp"
#include "formats/library_routines.hpp"
#include "formats/machine_code.hpp"
#include "formats/names.hpp"
#include "formats/pasted_text.hpp"
#include "formats/pe_reader.hpp"
#include "formats/pe_records.hpp"
#include "formats/tool_identity.hpp"

namespace fprofdoctor::fuzzing {

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void gmon(std::string_view bytes) {
  const Gmon read = read_gmon(bytes);
  require(read.rate > 0 && read.arcs.size() <= bytes.size());
}

void pe(std::string_view bytes) {
  Binary binary;
  if (read_pe(bytes, binary))
    for_each_call(binary, [](Address /*end*/, const Branch& call) { require(call.target || call.slot); });
  read_coff_object(bytes);
  read_archive(bytes);
}

void text(std::string_view bytes) {
  const std::string plain = without_decoration(decoded_text(bytes));
  const BuildScript script = read_build_file("", plain, no_file);
  const Pasted pasted = read_pasted(plain, script);
  Clues clues;
  add_message_clues(pasted, script, clues);
  add_table_clues(pasted, clues);
  add_command_clues(pasted, script, {}, clues);
  rank_causes(pasted, clues);
}

void command_lines(std::string_view bytes) {
  for (const Shell shell : {Shell::sh, Shell::cmd}) {
    const Words words = split_command(bytes, shell);
    require(group_flags(words).size() <= words.size());
    require(!contains(command_text(words, shell), "\n"));
    as_build_command(words, no_file, shell == Shell::sh);
  }
  parse_compiler_name(version_in(bytes));
}

void build_files(std::string_view bytes) {
  for (const char* name :
       {"Makefile", "a.bat", "a.sh", "build.ninja", "fpm.toml", "flags.make", "compile_commands.json"}) {
    for (const BuildCommand& command : read_build_file(name, bytes, no_file).commands) require(!command.words.empty());
  }
  scan_modules(bytes);
}

void names(std::string_view bytes) {
  demangle(bytes, true);
  intrinsic_of(bytes);
}

}  // namespace

}  // namespace fprofdoctor::fuzzing

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fprofdoctor::fuzzing;
  static const auto target = std::map<std::string, void (*)(std::string_view)>{
      {"gmon", gmon},  {"pe", pe}, {"text", text}, {"command_lines", command_lines}, {"build_files", build_files},
      {"names", names}}.at(std::getenv("FUZZ_TARGET"));
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
