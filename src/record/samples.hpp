// The samples of a run's whole process tree, before they have names.
#pragma once

#include <map>
#include <optional>

#include "base/awaited.hpp"
#include "base/interned.hpp"
#include "base/paging.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "profile/turn.hpp"

namespace fprofdoctor::record {

/// A file whose code was loaded.
struct CodeFile {
  enum class Area : std::uint8_t { elsewhere, named_program, executable, library, kernel_helper };
  Area area = Area::elsewhere;
  std::string path;
  std::string first_page;  ///< As it was loaded: the file may have been written over since.
  auto operator<=>(const CodeFile&) const = default;
};

struct CodeFiles {
  Path named_program;
  Interned<CodeFile> files;
  std::map<std::uint32_t, Path> held;              ///< Where each can be read, whatever has become of its name.
  std::map<std::string, std::uint32_t> libraries;  ///< The last that was seen at each path.
};

struct Frame {
  std::uint32_t file = 0;
  /// From the start of the file's first mapping. For a caller, it is the last byte of the call.
  std::uint64_t offset = 0;
  auto operator<=>(const Frame&) const = default;
};

struct Stack {
  std::vector<Frame> frames;  ///< Innermost first. None, if the system hides where a thread sleeps.
  bool cut = false;
  auto operator<=>(const Stack&) const = default;
};

/// Why CPU time has no stack.
enum class Unseen : std::uint8_t { too_brief, no_samples, ending, brief_or_ending, in_kernel, hidden_sleep };

/// Where a thread was.
struct Place {
  std::uint32_t stack = 0;
  /// Of an OpenMP worker: the stack from which the main thread has started the region.
  std::optional<std::uint32_t> leader;
  Awaited awaited = Awaited::unknown;
  auto operator<=>(const Place&) const = default;
};

struct Cost {
  std::uint64_t samples = 0;
  double seconds = 0;  ///< Of CPU time, with the kernel's.
  double kernel_seconds = 0;
  double blocked_seconds = 0;
};

/// One thread, or many that are not told apart: those have no ids.
struct SampledThread {
  std::uint32_t process = 0;  ///< A pid can come twice.
  std::optional<int> pid;
  std::optional<int> id;
  std::optional<int> rank;
  std::string program;
  double began = 0;  ///< Since the start of the run.
  double ended = 0;
  std::map<Place, Cost> costs;
  std::map<Unseen, double> unseen;
  double queued_seconds = 0;
  std::vector<unsigned> cores;
};

/// What single steps have seen.
struct SteppedLoop {
  std::vector<Frame> instructions;  ///< First that of its widest stride, or else of its arithmetic.
  profile::Turn turn;
};
struct SteppedCall {
  Frame call;
  std::uint64_t second_real_argument = 0;
};

struct Samples {
  CodeFiles code;
  Interned<Stack> stacks;
  std::vector<SampledThread> threads;
  int ranks = 0;  ///< Of the largest job that it launched.
  Strings remote_starters;
  std::vector<SteppedLoop> loops;
  std::vector<SteppedCall> calls;
  Paging paging;  ///< Of the processes that were often in the kernel.
};

}  // namespace fprofdoctor::record
