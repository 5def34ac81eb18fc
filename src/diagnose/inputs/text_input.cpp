#include "diagnose/inputs/text_input.hpp"

#include "base/encoding.hpp"
#include "base/errors.hpp"
#include "base/limits.hpp"
#include "binary/signature.hpp"
#include "host/console.hpp"
#include "host/files.hpp"

namespace fprofdoctor::diagnose {

TextInput read_text_input(const Path& file) {
  const std::string name = file.empty() ? "standard input" : file.string();
  const std::string bytes =
      file.empty() ? host::read_standard_input(largest_text + 1) : host::read_file(file, largest_text + 1);
  if (bytes.size() > largest_text)
    throw InputError(fmt::format("{} is larger than {}, the limit for text", name, size_text(largest_text)));
  if (!bytes.empty() && !looks_like_text(bytes.substr(0, binary::sniff_size)))
    throw InputError(
        name + " is not text in UTF-8, or in UTF-16 with a byte-order mark. Name a program or a profile as a file");
  return {file.string(), std::make_shared<const std::string>(decoded_text(bytes))};
}

}  // namespace fprofdoctor::diagnose
