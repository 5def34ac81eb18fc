#pragma once

#include <functional>
#include <map>
#include <optional>

#include "record/address_space.hpp"
#include "record/call_chain.hpp"
#include "record/known_walks.hpp"
#include "record/unwinder.hpp"

namespace fprofdoctor::record {

/// Takes the stacks of one process's threads.
class StackTaker {
 public:
  explicit StackTaker(CodeFiles& code) : space_(code) {}

  struct Taken {
    Stack stack;
    bool needs_more = false;  ///< Only a thread that stands still can give the rest.
  };
  /// Calls `resume` once, as early as it can. The tick's own thread may have ended.
  Taken take(const host::Tick& tick, int living_thread, const std::function<void()>& resume);
  [[nodiscard]] AddressSpace& space() { return space_; }
  [[nodiscard]] const AddressSpace& space() const { return space_; }
  void forget(int thread) { histories_.erase(thread); }

 private:
  /// What a thread's last whole stack has shown.
  struct History {
    std::uint64_t top = 0;
    std::vector<CallStep> steps;
    std::size_t short_cuts_left = 0;
  };
  struct Result {
    CallChain chain;
    bool whole = false;
    bool took_short_cut = false;
    bool was_searched = false;  ///< The tables alone did not lead there.
  };

  bool reload(std::uint64_t needed = 0);
  bool learn_code_at(std::uint64_t address);
  [[nodiscard]] bool is_in_loader(std::uint64_t address) const;
  Result unwind_known_code(const host::Tick& tick, StackMemory& memory, const History& history, bool is_last_try);
  Result unwind(const host::Tick& tick, StackMemory& memory, const History& history, bool is_last_try);
  void extend(Result& result, const host::Tick& start, StackMemory& memory, const History& history);
  bool search_for_caller(Result& result, const host::Tick& tick, StackMemory& memory, const History& history);
  bool follows_call_of(std::uint64_t bare_code, std::uint64_t address);
  bool passes_true_caller(const CallChain& chain, std::uint64_t first_slot, std::uint64_t bare_code);
  [[nodiscard]] bool is_out_of_date(const CallChain& chain);
  void use_up_short_cut(History& history);
  Stack stack_of(const CallChain& chain, bool is_whole);

  AddressSpace space_;
  std::unique_ptr<Unwinder> unwinder_;  ///< Null until some code is known, which tells it the kind of processor.
  /// Addresses that the last unwinding met, in libraries that have no area yet. A search would skip those, and seem
  /// whole.
  std::vector<std::uint64_t> unknown_code_;
  std::map<int, History> histories_;
  KnownWalks known_walks_;
};

}  // namespace fprofdoctor::record
