#include "binary/archive.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"

namespace fprofdoctor::binary {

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
    if (member.name.starts_with("#1/")) {
      const std::size_t length = std::min<std::size_t>(number(member.name.substr(3)), member.bytes.size());
      member.name = ByteView{member.bytes.substr(0, length)}.text(0);
      member.bytes.remove_prefix(length);
    } else if (member.name.starts_with('/') && is_digits(member.name.substr(1))) {
      member.name = long_names.slice(number(member.name.substr(1)), 4096);
      member.name = member.name.substr(0, member.name.find("/\n"));
    } else {
      member.name = member.name.substr(0, member.name.find('/'));
    }
    if (!member.name.empty() && !member.name.starts_with("__.SYMDEF")) members.push_back(member);
  }
  return members;
}

}  // namespace fprofdoctor::binary
