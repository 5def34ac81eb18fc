#pragma once

#include "posts/prose.hpp"
#include "project/build_script.hpp"

namespace fprofdoctor::posts {

/// A text in the forms that its readers need.
struct Post {
  const Thread& thread;
  const project::BuildScript& script;
  Prose prose;
};

// Each fills in its part of the Account, and may use the parts that those above it have filled in.
void read_tables(const Post& post, Account& account);
void read_profiler(const Post& post, Account& account);
void read_platform(const Post& post, Account& account);
void read_flags(const Post& post, Account& account);
void read_traits(const Post& post, Account& account);
void read_times(const Post& post, Account& account);
void read_libraries(const Post& post, Account& account);
void read_complaints(const Post& post, Account& account);
void read_yield(const Post& post, Account& account);
void read_pg_steps(const Post& post, Account& account);
void read_ending(const Post& post, Account& account);

const Observed<Message>* find_message(const Account& account, Message::Kind kind);
Source source_of(const project::BuildCommand& command);
/// That of the line in which `part`, a view of the thread's text, starts.
Source source_at(const Thread& thread, std::string_view part);

}  // namespace fprofdoctor::posts
