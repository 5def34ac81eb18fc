// One machine instruction, in terms that are the same for every processor. Capstone does the decoding.
#pragma once

#include <optional>
#include <string_view>

#include "base/address.hpp"

namespace fprofdoctor::binary {

enum class InstructionSet : std::uint8_t { x86, x86_64, arm, thumb, aarch64, s390x };

struct Instruction {
  enum class Kind : std::uint8_t { other, call, jump, move, address_of, add, push };
  /// What is relative to the instruction's own address has been worked out.
  struct Operand {
    enum class Type : std::uint8_t { none, in_register, constant, in_memory };
    Type type = Type::none;
    unsigned base = 0;  ///< A register, by Capstone's number; 0 for none.
    Address value = 0;  ///< The constant, or the distance from the base.
  };

  Kind kind = Kind::other;
  Address end = 0;
  unsigned result = 0;  ///< The register that it sets, if any.
  Operand first;
  Operand second;  ///< Of an addition.
};

/// The instruction with which `bytes` start, if they stand at `address`.
std::optional<Instruction> decode(InstructionSet set, std::string_view bytes, Address address);
/// The call whose return address is `end`, at which `bytes` end. On x86, the end of another instruction can look like
/// one.
std::optional<Instruction> decode_call_before(InstructionSet set, std::string_view bytes, Address end);

/// gfortran passes a contained procedure its host's variables in this register of x86-64.
extern const unsigned host_link_register;

}  // namespace fprofdoctor::binary
