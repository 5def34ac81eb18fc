#include "posts/account.hpp"

#include <algorithm>

#include "binary/demangle.hpp"
#include "posts/readers.hpp"

namespace fprofdoctor::posts {

namespace {

/// fieldstep_mp_sweep_, _QMgridPrelax, solve._omp_fn.0
const Pattern made_up_symbol(R"([\w.]*(?:_mp_|_IP_|_Q[MF]|\._omp_fn)[\w.]*\w)");

Strings symbols_in(const Thread& thread) {
  Strings symbols;
  for (const Pattern::Groups& found : made_up_symbol.search_all(thread.text, 200)) {
    if (symbols.size() < 8 && found[0].size() < 200 && binary::demangle(found[0])) add_once(symbols, found[0]);
  }
  return symbols;
}

}  // namespace

const Observed<Message>* find_message(const Account& account, Message::Kind kind) {
  const auto found =
      std::ranges::find(account.messages, kind, [](const Observed<Message>& each) { return each.value.kind; });
  return found == account.messages.end() ? nullptr : &*found;
}

Source source_of(const project::BuildCommand& command) {
  const bool is_pasted = command.file == project::pasted_text;
  const std::string place = is_pasted ? fmt::format("line {}", command.line) : command.place();
  const bool is_invented = command.made_up && !is_pasted;
  return {Confidence::likely,
          {is_invented ? "See " + place + "."
                       : fmt::format("{}: \"{}\"", place, join(first_lines(join(command.words), 1)))},
          is_pasted ? std::nullopt : std::optional(Location{command.file, command.line})};
}

Source source_at(const Thread& thread, std::string_view part) {
  const std::string_view text = thread.text;
  const auto start = static_cast<std::size_t>(trim(part).data() - text.data());
  const std::string words = join(split_words(replace_all(part.substr(0, 400), "\n", " ")));
  return {Confidence::likely,
          {thread.quote(1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, start), '\n')), words)}};
}

std::optional<Account> read_account(const Thread& thread, const project::BuildScript& script, Account account) {
  const Post post{thread, script, Prose(thread)};
  const bool is_named = !account.complaints.empty() || !account.profiler.empty();
  account.symbols = symbols_in(thread);
  for (const Message& message : toolchain::read_messages(thread.text))
    account.messages.push_back({message, {Confidence::likely, {thread.quote(message.line, message.text)}}});
  for (const auto read : {read_tables, read_profiler, read_platform, read_flags, read_traits, read_times,
                          read_libraries, read_complaints, read_yield, read_pg_steps, read_ending})
    read(post, account);
  const bool has_message = std::ranges::any_of(account.messages, [&](const Observed<Message>& message) {
    return message.value.kind != Message::Kind::undefined_name ||
           contains_any(thread.text, {"underscor", "did you mean", "_IP_", "_mp_"});
  });
  const std::optional<Prose::Hit> topic = post.prose.mentions("about-profiling");
  const bool names_trouble = !account.complaints.empty() && account.complaints.source_of(account.complaints.main());
  const bool is_dry_run = !script.commands.empty() && account.complaints.empty();
  const bool is_on_topic = is_named || script.is_build_file || is_dry_run || has_message || account.table ||
                           account.timed_table || !account.symbols.empty() || account.profiler != "gprof" ||
                           post.prose.mentions("gprof") ||
                           (topic && (names_trouble || topic->source.confidence != Confidence::possible));
  return is_on_topic ? std::optional(std::move(account)) : std::nullopt;
}

}  // namespace fprofdoctor::posts
