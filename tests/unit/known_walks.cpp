#include "record/known_walks.hpp"

#include <unistd.h>

#include <bit>

#include "support.hpp"

namespace fprofdoctor::testing {

namespace {

/// A leaf and its caller, on a stack of four words: a number, a saved frame pointer, a return address and a number.
struct MadeStack {
  static constexpr std::uint64_t start = 0x7000;
  const std::uint64_t code = std::bit_cast<std::uintptr_t>(&getpid);
  std::array<std::uint64_t, 4> words{5, start + 24, code + 1, 6};
  std::uint64_t frame_pointer = start + 8;

  [[nodiscard]] host::Tick tick() const {
    host::Tick made{.address = code,
                    .stack_pointer = start,
                    .registers = std::vector<std::uint64_t>(host::own_register_numbers.count),
                    .stack = std::string_view(reinterpret_cast<const char*>(words.data()), sizeof words)};
    made.registers[host::own_register_numbers.frame_pointer] = frame_pointer;
    return made;
  }

  [[nodiscard]] KnownWalks walked(std::uint64_t slot_of_return = start + 16) const {
    CodeFiles files;
    AddressSpace space(files);
    space.look_through(getpid());
    space.reload();
    const host::Tick here = tick();
    StackMemory memory(here);
    for (std::size_t i = 0; i < words.size(); ++i) memory.word_at(start + 8 * i);
    CallChain chain;
    chain.add({code});
    chain.add({code + 8, slot_of_return});
    KnownWalks walks;
    walks.add(here, chain, memory, space);
    return walks;
  }

  [[nodiscard]] bool is_among(const KnownWalks& walks) const {
    const host::Tick here = tick();
    StackMemory memory(here);
    return walks.find(here, memory) != nullptr;
  }
};

}  // namespace

TEST_CASE("a stack is known again only while all that led through it is the same") {
  MadeStack stack;
  const KnownWalks walks = stack.walked();
  stack.words[0] = 99;
  CHECK(stack.is_among(walks));
  SECTION("another caller") { ++stack.words[2]; }
  SECTION("a caller's frame of another size") { stack.words[1] -= 8; }
  SECTION("an own frame of another size") { stack.frame_pointer += 8; }
  CHECK(!stack.is_among(walks));
}

TEST_CASE("a stack whose return address was in a register is never known again") {
  const MadeStack stack;
  CHECK(!stack.is_among(stack.walked(0)));
}

}  // namespace fprofdoctor::testing
