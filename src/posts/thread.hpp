#pragma once

#include <cstdint>
#include <map>

#include "base/text.hpp"

namespace fprofdoctor::posts {

/// A part of a sentence, or a line that is not prose.
struct Clause {
  enum class Mood : std::uint8_t {
    fact,
    guess,      ///< The asker's own, or hearsay.
    advice,     ///< It tells someone what to do, or asks what they did.
    cured,      ///< Trouble that is over.
    other_run,  ///< Somewhere else, all is well.
  };
  std::string text;
  std::size_t line = 0;
  Mood mood = Mood::fact;
  bool is_prose = false;
  std::string words;  ///< See words_of.
};

/// What the asker says of the trouble that they have now.
struct Thread {
  std::string text;        ///< All else is blanked out, so lines keep their numbers.
  std::string other_runs;  ///< In the same way, what the asker shows of a run that went well.
  std::vector<Clause> clauses;
  std::map<std::size_t, std::string> files;  ///< By their first lines.

  /// Its lines are numbered on from these.
  void add(Thread other);
  /// post.txt:3: "what stands there"
  [[nodiscard]] std::string quote(std::size_t line, std::string_view words) const;
};

/// `text` is without decoration. `file` is empty for standard input.
Thread read_thread(std::string_view text, const std::string& file);

}  // namespace fprofdoctor::posts
