#include "binary/archive.hpp"

#include "base/bytes.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace fprofdoctor::binary {

namespace {

/// "#1/20": BSD's, whose name is the member's first 20 bytes
const Pattern name_in_member(R"(^#1/(\d+)$)");
/// "/38": GNU's, whose name is at this place in the table of long names
const Pattern name_in_table(R"(^/(\d+)$)");
/// "kernels.o/" in a header, and "src/kernels.o/\n" in that table
const Pattern short_name(R"(^([^/]*))");
const Pattern long_name(R"(^(.*?)(?:/\n|$))");

}  // namespace

std::vector<ArchiveMember> read_archive(std::string_view file) {
  constexpr std::uint64_t header_size = 60;
  const auto number = [](std::string_view text) {
    return is_digits(trim(text)) ? std::stoull(std::string(trim(text))) : 0;
  };
  const ByteView bytes{file.starts_with("!<arch>\n") ? file : ""};
  std::vector<ArchiveMember> members;
  ByteView long_names;
  for (std::uint64_t at = 8, size = 0; bytes.has(at, header_size); at += header_size + round_up(size, 2)) {
    size = number(bytes.slice(at + 48, 10));
    ArchiveMember member{trim(bytes.slice(at, 16)), number(bytes.slice(at + 16, 12)),
                         bytes.slice(at + header_size, size)};
    if (member.name == "//") long_names.data = member.bytes;
    if (const std::string_view digits = name_in_member.capture(member.name); !digits.empty()) {
      const std::size_t length = std::min<std::size_t>(number(digits), member.bytes.size());
      member.name = ByteView{member.bytes.substr(0, length)}.text(0);
      member.bytes.remove_prefix(length);
    } else if (const std::string_view place = name_in_table.capture(member.name); !place.empty()) {
      member.name = long_name.capture(long_names.slice(number(place), 4096));
    } else {
      member.name = short_name.capture(member.name);
    }
    if (!member.name.empty() && !member.name.starts_with("__.SYMDEF")) members.push_back(member);
  }
  return members;
}

}  // namespace fprofdoctor::binary
