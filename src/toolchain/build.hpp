#pragma once

#include <algorithm>
#include <optional>

#include "host/execution.hpp"
#include "toolchain/tool.hpp"
#include "toolchain/workspace.hpp"

namespace fprofdoctor::toolchain {

/// The doctor's own compile and link.
struct Build {
  std::vector<host::Execution> compiles;
  std::vector<Path> objects;
  std::optional<host::Execution> link;
  std::optional<Path> executable;

  /// The step that failed, if there is no executable.
  [[nodiscard]] const host::Execution& last_step() const { return link ? *link : compiles.back(); }
  /// What that step said, errors first.
  [[nodiscard]] Strings complaint() const {
    Strings lines;
    for (const std::string& line : first_lines(last_step().all_output(), 40)) add_once(lines, line);
    std::ranges::stable_partition(lines, [](const std::string& line) {
      return !contains(line, "collect2") && contains_any(lower(line), {"error", "undefined", "cannot", "not found"});
    });
    lines.resize(std::min<std::size_t>(lines.size(), 4));
    if (lines.empty())
      lines.push_back(last_step().succeeded() ? "it reported success, and wrote no program"
                                              : "it " + last_step().how_it_ended() + ", with no message");
    return lines;
  }
};

struct BuildPlan {
  Compiler compiler;
  Strings sources;
  Strings compile_flags;
  Strings link_flags;
  std::string program = "app";
};

// Each build is made in a new scratch folder.

Build build_probe(const Workspace& workspace, const Compiler& compiler, const Strings& compile_flags,
                  const Strings& link_flags);
Build build_sources(const Workspace& workspace, const BuildPlan& given);
/// The commands of build_sources, for the user to type in their own folder.
std::vector<Strings> commands_to_type(const BuildPlan& plan);

}  // namespace fprofdoctor::toolchain
