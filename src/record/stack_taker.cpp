#include "record/stack_taker.hpp"

#include <set>
#include <span>
#include <utility>

#include "binary/instruction.hpp"

namespace fprofdoctor::record {

namespace {

constexpr std::size_t most_call_sites = 2048;
constexpr std::size_t deepest = 2'000'000;
/// A deep recursion is unwound whole only so often that this is its mean cost.
constexpr std::size_t frames_for_each_tick = 2;
constexpr std::size_t shallowest_with_short_cuts = 100;
constexpr std::size_t repeats_before_short_cut = 6;
constexpr std::uint64_t widest_search = 96 << 10U;
constexpr std::uint64_t widest_routine = 1 << 20U;
constexpr std::uint64_t widest_frame = 64 << 20U;
constexpr std::uint64_t small_frame = 256;
constexpr std::uint64_t alignment_of_buffers = 1024;

/// In a recursion that was unwound before, and whose callers' return addresses all lie where they lay then.
bool add_outer_part(CallChain& chain, std::span<const CallStep> known, StackMemory& memory) {
  const CallStep here = chain.steps().back();
  const auto joint = std::ranges::adjacent_find(known, [&](const CallStep& step, const CallStep& caller) {
    return step.address == here.address && caller.slot > here.slot;
  });
  if (joint == known.end() || here.slot == 0) return false;
  const std::span outer(joint + 1, known.end());
  const auto is_in_place = [&](const CallStep& step) { return memory.word_at(step.slot) == step.address + 1; };
  if (!std::ranges::all_of(outer, is_in_place)) return false;
  for (const CallStep& step : outer) chain.add(step);
  return true;
}

/// In an x86-64 process.
std::optional<binary::Instruction> call_before(const AddressSpace& space, std::uint64_t address) {
  constexpr std::size_t longest_call = 7;
  return binary::decode_call_before(binary::InstructionSet::x86_64, space.code_at(address - longest_call, longest_call),
                                    address);
}

/// A walk from an old return address meets other leftovers, such as pointers to routines, and may seem whole.
bool holds_stray_address(const CallChain& chain, std::uint64_t first_slot, StackMemory& memory,
                         const AddressSpace& space) {
  return std::ranges::any_of(chain.steps(), [&](const CallStep& step) {
    // Where a signal came, the address is not that of a call.
    const bool is_return = step.slot > first_slot && memory.word_at(step.slot) == step.address + 1;
    return is_return && !call_before(space, step.address + 1);
  });
}

/// A return address lies just above, or a perf event's copy does not reach so far. Ours ends at the outermost frame.
bool may_end_a_frame(std::uint64_t start, const host::Tick& tick, StackMemory& memory, const AddressSpace& space) {
  for (std::uint64_t slot = start; slot <= start + 2 * small_frame; slot += 8) {
    const std::optional<std::uint64_t> word = memory.peek(slot);
    if (!word) return slot == start && tick.stack.has_value();
    if ((space.area_at(*word) != nullptr || space.has_unused_code_at(*word)) && call_before(space, *word)) return true;
  }
  return false;
}

/// A BLAS kernel aligns a buffer on the stack, and keeps the old stack pointer in a register. Earlier calls have left
/// whole chains in that buffer, which cannot be told from true ones. Zero where there is no sign of a buffer.
std::uint64_t end_of_buffer(const host::Tick& tick, StackMemory& memory, const AddressSpace& space) {
  if (tick.stack_pointer % alignment_of_buffers != 0) return 0;
  std::uint64_t size = widest_search;
  for (const std::size_t number : host::x86_64_preserved) {
    const std::uint64_t distance = tick.registers[number] - tick.stack_pointer;
    if (distance > small_frame && distance < size && distance % 8 == 0 &&
        may_end_a_frame(tick.registers[number], tick, memory, space))
      size = distance;
  }
  return size < widest_search ? tick.stack_pointer + size : 0;
}

}  // namespace

bool StackTaker::reload(std::uint64_t needed) {
  if (!space_.reload(needed)) return false;
  known_walks_.clear();
  if (unwinder_) {
    unwinder_->renew(space_);
  } else {
    unwinder_ = std::make_unique<Unwinder>(space_);
  }
  return true;
}

bool StackTaker::learn_code_at(std::uint64_t address) {
  if (space_.area_at(address) != nullptr) return false;
  if (!space_.add_area_at(address)) return space_.has_unused_code_at(address) && reload(address);
  unwinder_->renew(space_);
  return true;
}

bool StackTaker::is_in_loader(std::uint64_t address) const {
  const AddressSpace::Area* area = space_.area_at(address);
  return area != nullptr && base_name(area->mapping.file).starts_with("ld-");
}

void StackTaker::extend(Result& result, const host::Tick& start, StackMemory& memory, const History& history) {
  CallChain& chain = result.chain;
  bool is_first = true;
  const auto visit = [&](const CallStep& step) {
    if (std::exchange(is_first, false)) return true;
    if (space_.area_at(step.address) == nullptr) {
      unknown_code_.push_back(step.address);
      return false;
    }
    chain.add(step);
    result.took_short_cut = history.short_cuts_left > 0 && chain.repeats() == repeats_before_short_cut &&
                            add_outer_part(chain, history.steps, memory);
    return !result.took_short_cut && chain.steps().size() < most_call_sites && chain.depth() < deepest;
  };
  result.whole = unwinder_->walk(start, memory, visit) || result.took_short_cut;
}

bool StackTaker::follows_call_of(std::uint64_t bare_code, std::uint64_t address) {
  const binary::Instruction::Operand target = call_before(space_, address).value_or(binary::Instruction()).first;
  return target.type == binary::Instruction::Operand::Type::constant && bare_code - target.value < widest_routine &&
         !unwinder_->has_table_for(target.value);
}

/// What an earlier call of the same caller has left on the stack leads on just as well, but through that caller.
bool StackTaker::passes_true_caller(const CallChain& chain, std::uint64_t first_slot, std::uint64_t bare_code) {
  return std::ranges::any_of(chain.steps(), [&](const CallStep& step) {
    return step.slot > first_slot && follows_call_of(bare_code, step.address + 1);
  });
}

/// Looks up the stack for a return address from which the tables lead on. Old ones lie there too, and lead nowhere.
bool StackTaker::search_for_caller(Result& result, const host::Tick& tick, StackMemory& memory,
                                   const History& history) {
  const auto [count, frame_pointer, stack_pointer, program_counter] = host::x86_64_numbers;
  if (tick.registers.size() != count || result.chain.depth() >= deepest || memory.ran_out()) return false;
  const std::uint64_t first = std::max(result.chain.steps().back().slot + 8, tick.stack_pointer / 8 * 8);
  const std::uint64_t after_buffer = result.chain.depth() == 1 ? end_of_buffer(tick, memory, space_) : 0;
  unsigned tries = 0;
  for (std::uint64_t slot = first; slot < first + widest_search && tries < 64; slot += 8) {
    const std::optional<std::uint64_t> word = memory.word_at(slot);
    if (!word) break;
    if (space_.has_unused_code_at(*word) && call_before(space_, *word)) unknown_code_.push_back(*word);
    // The first call of a library's routine leaves a whole chain of the loader's behind.
    if (space_.area_at(*word) == nullptr || is_in_loader(*word) || !call_before(space_, *word)) continue;
    // A frame may be aligned by chance, so a small one is always tried, and so is a direct call of this code.
    const bool is_in_buffer = slot >= first + small_frame && slot < after_buffer;
    if (is_in_buffer && !follows_call_of(tick.address, *word)) continue;
    ++tries;
    host::Tick start = tick;
    start.registers[program_counter] = start.address = *word - 1;
    start.registers[stack_pointer] = slot + 8;
    // A routine that has a use of its own for that register usually saves it first of all.
    if (start.registers[frame_pointer] - slot > widest_frame)
      start.registers[frame_pointer] = memory.word_at(slot - 8).value_or(0);
    Result trial = result;
    trial.chain.add({start.address, slot});
    if (unwinder_->has_table_for(start.address)) extend(trial, start, memory, history);
    const bool ends_in_bare_code =
        trial.chain.depth() > result.chain.depth() + 1 && !unwinder_->has_table_for(trial.chain.steps().back().address);
    if ((!trial.whole && !ends_in_bare_code) || holds_stray_address(trial.chain, slot, memory, space_) ||
        passes_true_caller(trial.chain, slot, result.chain.steps().back().address))
      continue;
    result = std::move(trial);
    result.was_searched = true;
    return true;
  }
  return false;
}

StackTaker::Result StackTaker::unwind_known_code(const host::Tick& tick, StackMemory& memory, const History& history,
                                                 bool is_last_try) {
  Result result;
  unknown_code_.clear();
  result.chain.add({tick.address});
  // Without a table libdw follows the frame pointer, which may be a caller's, and would then skip that caller.
  const bool found = !unwinder_->has_table_for(tick.address) && search_for_caller(result, tick, memory, history);
  if (!found) extend(result, tick, memory, history);
  if (!unknown_code_.empty() && !is_last_try) return result;
  // A process starts in the loader, whose first routine has no table.
  const std::uint64_t outermost = result.chain.steps().back().address;
  result.whole = result.whole || (!found && is_in_loader(outermost) && !unwinder_->has_table_for(outermost));
  for (int searches = 0; searches < 3 && !result.whole && search_for_caller(result, tick, memory, history);) ++searches;
  return result;
}

StackTaker::Result StackTaker::unwind(const host::Tick& tick, StackMemory& memory, const History& history,
                                      bool is_last_try) {
  const auto learn = [&](std::uint64_t address) { return learn_code_at(address); };
  for (;;) {
    Result result = unwind_known_code(tick, memory, history, is_last_try);
    if (std::ranges::none_of(unknown_code_, learn)) return result;
  }
}

bool StackTaker::is_out_of_date(const CallChain& chain) {
  std::set<const AddressSpace::Area*> areas;
  for (const CallStep& step : chain.steps()) areas.insert(space_.area_at(step.address));
  const bool left_known_code = areas.erase(nullptr) > 0;
  return std::ranges::any_of(areas, [&](const AddressSpace::Area* area) { return !space_.still_holds(*area); }) ||
         left_known_code;
}

Stack StackTaker::stack_of(const CallChain& chain, bool is_whole) {
  Stack stack{.cut = !is_whole};
  stack.frames.reserve(chain.steps().size());
  for (const CallStep& step : chain.steps()) stack.frames.push_back(space_.frame_at(step.address));
  return stack;
}

void StackTaker::use_up_short_cut(History& history) {
  // They may have come by short cuts too.
  if (history.short_cuts_left == 1) known_walks_.clear();
  if (history.short_cuts_left > 0) --history.short_cuts_left;
}

StackTaker::Taken StackTaker::take(const host::Tick& tick, int living_thread, const std::function<void()>& resume) {
  space_.look_through(living_thread);
  History& history = histories_[tick.thread];
  StackMemory memory(tick);
  if (space_.area_at(tick.address) == nullptr && !learn_code_at(tick.address)) reload(tick.address);
  if (!unwinder_) {
    resume();
    return {{{space_.frame_at(tick.address)}, true}};
  }
  if (tick.stack && !tick.is_only_look && history.top > tick.stack_pointer + tick.stack->size() &&
      space_.area_at(tick.address) != nullptr) {
    resume();
    // The thread may be on another stack by now, so its next sample is tried again unless the second look comes.
    history.top = 0;
    return {{{space_.frame_at(tick.address)}, true}, true};
  }
  const bool is_copied = memory.copy(history.top);
  if (is_copied) resume();
  const CallChain* known = is_copied ? known_walks_.find(tick, memory) : nullptr;
  if (known != nullptr && !is_out_of_date(*known)) {
    Stack stack = stack_of(*known, true);
    use_up_short_cut(history);
    return {std::move(stack)};
  }
  Result result = unwind(tick, memory, history, false);
  const bool is_doubtful = is_out_of_date(result.chain) || !result.whole || !unknown_code_.empty() ||
                           (result.was_searched && space_.has_grown());
  const bool has_changed = is_doubtful && reload();
  if (has_changed) history = {};
  if (has_changed || (!unknown_code_.empty() && !result.whole)) result = unwind(tick, memory, history, true);
  if (!is_copied) resume();

  if (result.whole && !result.was_searched && !is_doubtful) known_walks_.add(tick, result.chain, memory, space_);
  const bool needs_more = !result.whole && memory.ran_out();
  if (needs_more && tick.is_only_look) memory.open_unused_pages();
  if (result.took_short_cut) {
    history.top = std::max(history.top, memory.highest());
    use_up_short_cut(history);
  } else if (result.whole) {
    const std::size_t depth = result.chain.depth();
    history = {memory.highest(), result.chain.steps(),
               depth < shallowest_with_short_cuts ? 0 : depth / frames_for_each_tick};
  } else if (!needs_more) {
    history = {};
  }
  return {stack_of(result.chain, result.whole), needs_more};
}

}  // namespace fprofdoctor::record
