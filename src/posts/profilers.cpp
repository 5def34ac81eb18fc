#include <algorithm>

#include "posts/readers.hpp"
#include "toolchain/profiler_command.hpp"

namespace fprofdoctor::posts {

namespace {

/// The one that is named most, and in a tie the first here.
std::string profiler_in(const Post& post, const Account& account) {
  if (account.table || account.timed_table) return "gprof";
  std::pair<std::size_t, std::string> most{0, "gprof"};
  for (const char* name : {"gprof", "sprof", "pprof", "vtune", "instruments", "gprofng", "callgrind", "perf"}) {
    const std::size_t count = 2 * post.prose.descriptions(name).size() + (post.prose.mentions(name) ? 1 : 0) +
                              (account.call.value.tool == name ? 6 : 0);
    if (count > most.first) most = {count, name};
  }
  // The others need no flag, so a build that fails for one is gprof's affair.
  if (post.prose.mentions("pg") && post.prose.states("build-fails")) return "gprof";
  if (most.first > 0) return most.second;
  // Someone who only asks about "the profiler" may have any, but a failing build has -pg.
  const bool has_another =
      post.prose.mentions("another-profiler") || find_message(account, Message::Kind::timer_in_use) != nullptr;
  return has_another ? "another" : "gprof";
}

}  // namespace

void read_profiler(const Post& post, Account& account) {
  for (const project::BuildCommand& command : post.script.commands) {
    if (command.links && !has_word(command.words, "-shared") && account.programs.size() < 8)
      add_once(account.programs, command.output.empty() ? "a.out" : command.output);
  }
  const toolchain::ProfilerCommands commands = toolchain::read_profiler_commands(post.thread.text);
  account.programs += commands.programs;
  if (commands.last_reading) account.call = {*commands.last_reading, source_at(post.thread, commands.its_line)};
  if (account.profiler.empty()) account.profiler = profiler_in(post, account);
}

}  // namespace fprofdoctor::posts
