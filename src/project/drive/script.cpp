#include "project/drive/script.hpp"

#include "base/shell.hpp"
#include "project/drive/batch.hpp"
#include "toolchain/tool_identity.hpp"

namespace fprofdoctor::project {

namespace {

/// Cross compilers are left out unless the build names them.
Strings compilers_to_wrap(const Project& project, const host::Environment& environment) {
  std::string named = join(project.arguments + project.variables);
  for (const char* variable : {"CC", "CXX", "FC", "F77", "F90"}) named += " " + environment.get(variable);
  Strings names;
  for (const Path& path : environment.find_matching(is_compiler_command)) {
    const std::string name = path.filename().string();
    const auto parts = toolchain::parse_compiler_name(name);
    if (!parts || is_one_of(parts->prefix, {"", "musl-"}) || contains(named, name)) add_once(names, name);
  }
  std::ranges::sort(names);
  return names;
}

Strings wrapper_lines(const Drive& drive, const host::Environment& environment) {
  const auto list = [](std::string_view name, const Strings& words) {
    return fmt::format(R"(printf '%s\n' {} >{})", command_text(words), tool_file(name, Shell::sh));
  };
  Strings lines{list("flags", added_flags(drive)),
                list("compilers", compilers_to_wrap(drive.project, environment) + drive.named_compilers)};
  lines += tool_file_lines("wrapper", lines_of_tool("wrapper.sh"));
  if (drive.aim == Aim::gprof) lines += tool_file_lines("twins", lines_of_tool("twins.sh"));
  return lines + lines_of_tool("set-up.sh");
}

/// Neither "make -B" nor "make clean" is safe: each may reset what the user has edited.
Strings ageing_lines(const OldOutputs& old) {
  if (!old.exist) return {};
  Strings lines{"# What is compiled already must be compiled again.",
                R"(find . -type f \( -name '*.o' -o -name '*.obj' -o -name '*.lo' -o -name '*.a' \) )"
                R"(-exec touch -t 198001020000 {} +)"};
  if (!old.programs.empty()) lines.push_back("touch -c -t 198001020000 " + command_text(old.programs));
  if (!old.with_rules.empty()) lines.push_back("rm -f " + command_text(old.with_rules));
  return lines;
}

}  // namespace

bool is_compiler_command(std::string_view name) {
  return toolchain::parse_compiler_name(name).has_value() ||
         is_one_of(name, {"mpicc", "mpicxx", "mpic++", "mpif77", "mpif90", "mpifort", "mpiicc", "mpiicpc", "mpiicx",
                          "mpiicpx", "mpiifort", "mpiifx", "ftn", "CC", "f77", "g77", "c89", "c99"});
}

std::string script_for(const Drive& drive, const host::Environment& environment) {
  if (drive.shell == Shell::cmd) return batch_file_for(drive);
  Strings lines{"# Run this with sh, in the top folder of a copy of the project.", "set -e",
                fmt::format(R"(tools=$PWD/{}; mkdir -p "$tools")", tools_folder)};
  if (drive.aim != Aim::as_usual) lines += wrapper_lines(drive, environment);
  lines += ageing_lines(drive.old_outputs);
  for (const std::string& variable : drive.project.variables) lines.push_back(command_text({"export", variable}));
  return join(lines + build_system_named(drive.project.system).drive(drive), "\n") + "\n";
}

Strings added_flags(const Drive& drive) {
  return (drive.aim == Aim::gprof ? Strings{"-g", "-pg"} : Strings{"-g"}) + drive.project.flags;
}

std::string tool_file(std::string_view name, Shell shell) {
  const bool is_batch = shell == Shell::cmd;
  const std::string_view slash = is_batch ? "\\" : "/";
  return fmt::format("\"{}{}{}\"", is_batch ? "%tools%" : "$tools", name.empty() ? "" : slash, name);
}

Strings tool_file_lines(std::string_view name, const Strings& content, Shell shell) {
  if (shell == Shell::cmd) return batch_lines_that_write(tool_file(name, shell), content);
  return Strings{fmt::format("cat >{} <<'END'", tool_file(name, shell))} + content + Strings{"END"};
}

Strings lines_of_tool(std::string_view file) {
  Strings lines;
  for (const toolchain::EmbeddedFile& tool : recipe_tools()) {
    for (const std::string_view line : split_lines(tool.name == file ? trim(tool.text) : "")) {
      if (!line.starts_with("# shellcheck")) lines.emplace_back(line);
    }
  }
  return lines;
}

}  // namespace fprofdoctor::project
