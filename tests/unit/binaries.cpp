#include "base/triple.hpp"
#include "binary/code.hpp"
#include "binary/code_map.hpp"
#include "binary/image.hpp"
#include "binary/instruction.hpp"
#include "binary/machine_code.hpp"
#include "binary/pe_records.hpp"
#include "support.hpp"

namespace fprofdoctor::testing {

TEST_CASE("random bytes, read as code, lead only into the code") {
  Dice dice(12);
  std::vector machines{Machine::x86, Machine::x86_64, Machine::aarch64};
#ifndef _WIN32
  machines.insert(machines.end(), {Machine::arm, Machine::s390x});
#endif
  for (const Machine machine : machines) {
    std::string bytes;
    while (bytes.size() < 40000)
      bytes += dice.pick({std::string(1, static_cast<char>(dice.below(256))), std::string(1, '\0'), "\xe8", "\xff",
                          "\x94", "\xeb", "\xc0\xe5"});
    const Range code{0x1000, 0x1000 + bytes.size()};
    const Image image{.machine = machine, .sections = {{".text", code, true, bytes}}};
    std::size_t calls = 0;
    for_each_call(image, [&](Address end, const Branch& call) {
      ++calls;
      REQUIRE(call_ending_at(image, end) == call);
      REQUIRE((!call.target || code.holds(*call.target)));
    });
    CHECK(calls > 0);
    CHECK(!stub_slot(image, code.end));
  }
}

TEST_CASE("the commonest calls lead where Capstone says") {
  Dice dice(64);
  for (int round = 0; round < 500; ++round) {
    std::string call = dice.pick({"\xe8", "\xff\x15"});
    for (int i = 0; i < 4; ++i) call += static_cast<char>(dice.below(256));
    constexpr Address start = 0x555500001000;
    // A prefix that changes nothing keeps it from the short way.
    const Instruction slow = decode(InstructionSet::x86_64, "\x48" + call, start - 1).value_or(Instruction());
    const Instruction quick = decode(InstructionSet::x86_64, call, start).value_or(Instruction());
    REQUIRE(slow.kind == Instruction::Kind::call);
    REQUIRE(std::tie(quick.kind, quick.end, quick.first.type, quick.first.base, quick.first.value) ==
            std::tie(slow.kind, slow.end, slow.first.type, slow.first.base, slow.first.value));
  }
}

TEST_CASE("the index of addresses agrees with a plain search") {
  Dice dice(23);
  for (int round = 0; round < 500; ++round) {
    const auto any_address = [&] { return dice.chance(9) ? ~Address{0} - dice.below(3) : dice.below(300); };
    std::vector<Address> addresses(dice.below(30));
    std::ranges::generate(addresses, any_address);
    std::ranges::sort(addresses);
    const AddressIndex index(addresses);
    for (int probe = 0; probe < 20; ++probe) {
      const Address address = any_address();
      REQUIRE(addresses.begin() + static_cast<std::ptrdiff_t>(index.count_up_to(address)) ==
              std::ranges::upper_bound(addresses, address));
    }
  }
}

TEST_CASE("whatever the symbols say, routines are in order and do not overlap") {
  Dice dice(13);
  for (int round = 0; round < 500; ++round) {
    Image image{.sections = {{".plt", {0x80, 0x100}, true}, {".text", {0x100, 0x900}, true}}};
    std::vector<Range> unwind;
    for (std::size_t count = dice.below(20); count > 0; --count) {
      image.symbols.push_back({.name = "f",
                               .address = dice.below(0xa00),
                               .size = dice.chance(3) ? 0 : dice.below(400),
                               .kind = dice.chance(4) ? Symbol::Kind::label : Symbol::Kind::function,
                               .in_code = true});
      unwind.push_back({dice.below(0xa00), dice.below(0xa00)});
    }
    image.sort_symbols();
    Address reached = 0;
    for (const Routine& routine : map_code(image, {}, [&] { return unwind; }).routines) {
      REQUIRE(routine.range.start >= reached);
      REQUIRE(routine.range.end > routine.range.start);
      reached = routine.range.end;
    }
    REQUIRE(reached <= 0x900);
  }
}

TEST_CASE("damaged Windows symbol records give only symbols of real sections") {
  Dice dice(14);
  std::string file(4, 'x');
  for (int i = 0; i < 20; ++i) file += std::string("name\0\0\0\0\x10\0\0\0\1\0\x20\0\2\0", 18);
  for (int round = 0; round < 2000; ++round) {
    Image image;
    describe_pe(image, round == 0 ? file : dice.damaged(file), {.symbols_offset = 4, .symbol_count = 20},
                {{dice.damaged("/4"), 0x1000, 0x100, 0x20, ""}});
    REQUIRE(image.symbols.size() <= 20);
    if (round == 0) REQUIRE(image.symbols.size() == 20);
    for (const Symbol& symbol : image.symbols) REQUIRE(symbol.address >= 0x1000);
  }
}

}  // namespace fprofdoctor::testing
