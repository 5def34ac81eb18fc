#include "posts/voices.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/pattern.hpp"

namespace fprofdoctor::posts {

namespace {

/// "> > " at the start of a line
const Pattern quote_marks(R"((?m)^([> ]*> ?))");
/// On Monday, Ann Lee <ann@example.org> wrote:
const Pattern attribution(
    R"((?i)\s*(?:on .*\d,? (?:[ap]m,? )?|le .*\d,? )?(.{0,80}?) ?\b(?:wrote|writes|a \S+crit|escribi\S+)(?: on .{0,40})? ?:\s*)");
/// "From: Ann", "ann commented on May 3", "Reply #2 by Ann", "Comment 4 Ann", "ann - Mar 2022", "[ann]"
const std::array<Pattern, 6> named_headings{
    Pattern(R"(\s*(?:\[([A-Za-z][\w.-]*\d\w*)\]|@([\w.-]+):)\s*)"),
    Pattern(R"((?i)\s*\**(?:from|von|author)\**:\** +([^\d\s/.].{0,80}))"),
    Pattern(
        R"((?i)[\s*#=_\[-]*@?([\w.-]+(?: [\w.-]+)?)[*\]]*(?: \([\w ]+\))?(?: (?:commented|replied|answered|asked|responded|added a comment|opened this issue)\b.{0,40}| (?:said|says):\**| \xc2\xb7 .{0,60}))"),
    Pattern(
        R"((?i)[\s*#=_\[-]*(?:posted|(?:re(?:ply|sponse)|answer|comment|post|follow-?up)(?: #?\d+)?)[ ,]\(?(?:by|from) @?([^,:(\d]{1,40}).{0,40})"),
    Pattern(
        R"((?i)\s*(?:comment #?|#)\d+[ :-]+([a-z][\w.-]*(?: [a-z][\w.-]*)?)(?:[ ,]+\(?(?:on )?\w*[ ,]*\d[\w :,/.)+-]{0,30})?\s*)"),
    Pattern(
        R"((?i)[\s*#=_\[-]*@?([a-z][\w.-]*(?: [\w.-]+)?)[*\]]*(?:,| [-|]| \(| on| \xc2\xbb) ?(?:\w{3},? )?(?:\d{1,2} )?(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d|\d{4}-\d\d-\d\d|\d+ \w+ ago)[\d :,.apm)*=\]-]*)")};
/// "Reply 2:", "--- Answer ---", "Maintainer: did you link with it?"
const Pattern role_heading(
    R"((?i)^([\s*#=_\[-]*(?:(op|asker|original poster|me|question)|(?:accepted |first |second |another )?(?:answer|reply|maintainer|moderator|helper|someone else))(?: #?\d+)?(?: again)?(?: \([\w ]+\))?(?:[*\]]*:\**|[ *=_\]-]*$)))");
const Pattern calls_it_a_reply(R"((?i)repl|answer|respon|comment)");
const Pattern marked_as_asker(R"((?i)\((?:op|author|asker)\)|original poster)");
/// "Ann: is it on the link line?"
const Pattern speaker_label(R"(^([*@<\[]*([A-Za-z][\w-]{1,20})(?:[*\]]*:\**|[>\]]) )(?:[A-Za-z',-]+ ){3})");
const Pattern label_of_no_person(
    R"((?i)note|edit|update|ps|nb|error|warning|output|results?|problem|subject|re|title|description|summary|expected|actual|before|after|linux|windows|mac(?:os)?|os|system|compiler|command|context|background|environment|setup|symptom|example|also|however|first|second|then|now|board|tried|goal|issue|cause|fix|solution|workaround|gprof|perf|ld|make|gcc|gfortran|clang|bash|sh|collect2|libtool|configure|steps?)");
const Pattern addresses_someone(R"((?i)\byour?\b|\bfor me\b|\btry\b|\bsame here\b)");
const Pattern mail_header(
    R"((?i)^\s*(?:to|cc|date|sent|message-id|in-reply-to|references|reply-to|user-agent|mime-version|content-[\w-]+|x-[\w-]+): |^\s*sent from my )");
const Pattern earlier_message_follows(R"((?i)^\s*-+ ?(?:original|forwarded) message ?-+)");
const Pattern tells_of_trouble(
    R"((?i)\b(?:not|no|never|nothing|empty|missing|wrong|error|undefined|fails?|zeros?|why|problem|only|strange)\b|n't\b)");
const Pattern tells_of_no_trouble(R"((?i)\byour?\b|\bworks?\b.*\b(?:me|here|fine)\b|reproduce)");
const Pattern mail_domain(R"(@[\w.-]+|\W|\b(?:on|at|am|pm|the|via|utc|gmt)\b)");

struct ThreadLine {
  std::string_view body;
  std::size_t speaker = 0;
};

class VoiceReader {
 public:
  explicit VoiceReader(std::string_view text) : lines_(split_lines(text)), has_labels_(is_dialogue()) {
    for (std::size_t i = 0; i < lines_.size(); ++i) read_line(i);
  }

  AskersPart part() && {
    const std::size_t asker = choose_asker();
    AskersPart part{.turn_starts = std::move(turn_starts_)};
    for (const ThreadLine& line : read_) part.text.append(same_as(line.speaker) == asker ? line.body : "").append("\n");
    return part;
  }

 private:
  struct Speaker {
    std::size_t first_depth = 0;
    bool has_trouble = false;
    bool is_opener = false;  ///< The one who opened the thread with no name, and was later named.
  };

  static std::string label_in(std::string_view line) {
    const std::string name = lower(speaker_label.search(line).value_or(Pattern::Groups())[2]);
    return label_of_no_person.match(name) ? "" : name;
  }

  /// A word and a colon may start any line, so they name a speaker only where two people plainly talk.
  [[nodiscard]] bool is_dialogue() const {
    std::set<std::string> labels;
    bool is_answered = false;
    for (const std::string_view line : lines_) {
      const std::string label = label_in(line);
      if (label.empty()) continue;
      labels.insert(label);
      is_answered = is_answered || (labels.size() > 1 && addresses_someone.search(line));
    }
    return is_answered;
  }

  [[nodiscard]] std::size_t same_as(std::size_t speaker) const {
    return speakers_[speaker].is_opener ? opener_ : speaker;
  }

  std::size_t speaker_named(std::string_view name, std::size_t depth) {
    const Strings words =
        split_words(mail_domain.replace_all(" " + lower(name.substr(name.starts_with('@') ? 1 : 0)), " "));
    for (const std::string& word : words) {
      if (const auto known = by_word_.find(word); known != by_word_.end()) return known->second;
    }
    for (const std::string& word : words) by_word_[word] = speakers_.size();
    speakers_.push_back({depth});
    return speakers_.size() - 1;
  }

  void start_turn(std::size_t speaker, std::size_t depth) {
    at_depth_.erase(at_depth_.lower_bound(depth), at_depth_.end());
    at_depth_[depth] = speaker;
    if (depth == 0) turn_starts_.push_back(read_.size() + 1);
    if (depth == 0 && first_written_.empty()) opener_ = speaker;
    in_signature_ = false;
  }

  [[nodiscard]] bool quotation_follows(std::size_t index, std::size_t depth) const {
    const auto next_lines =
        std::span(lines_).subspan(index + 1).first(std::min<std::size_t>(3, lines_.size() - index - 1));
    return std::ranges::any_of(next_lines, [&](std::string_view line) {
      return std::cmp_greater(std::ranges::count(quote_marks.capture(line), '>'), depth);
    });
  }

  /// Returns what is left of the line.
  std::string_view take_heading(std::string_view body, std::size_t index, std::size_t depth) {
    if (const auto role = role_heading.search(body)) {
      start_turn((*role)[2].empty() ? speaker_named("someone", depth) : opener_, depth);
      return body.substr((*role)[1].size());
    }
    if (const std::string label = has_labels_ ? label_in(body) : ""; !label.empty()) {
      start_turn(speaker_named(label, depth), depth);
      return body.substr(speaker_label.capture(body).size());
    }
    if (body.size() > 160) return body;
    if (const auto found = attribution.match(body); found && !is_one_of(lower((*found)[1]), {"i", "it", "gprof"})) {
      const std::size_t its_depth = depth + (quotation_follows(index, depth) ? 1 : 0);
      // Without a date or a quotation, it may be a sentence: "The compiler writes:".
      if (its_depth == depth && !contains_any(body, {"20", "19", "@"}) && split_fields(body).size() > 2) return body;
      start_turn(speaker_named((*found)[1], its_depth), its_depth);
      return "";
    }
    for (const Pattern& heading : named_headings) {
      const auto found = heading.match(body);
      if (!found) continue;
      start_turn(marked_as_asker.search(body) ? opener_ : speaker_named((*found)[(*found)[1].empty() ? 2 : 1], depth),
                 depth);
      // What stands above the first message is its title.
      if (turn_starts_.size() == 1 && depth == 0 && first_written_.size() <= 2 && longest_line_ < 110 &&
          !calls_it_a_reply.search(body))
        speakers_[at_depth_[0]].is_opener = true;
      return "";
    }
    runs_backwards_ = runs_backwards_ || earlier_message_follows.search(body);
    in_signature_ = body == "-- " || (in_signature_ && !trim(body).empty());
    return in_signature_ || mail_header.search(body) ? "" : body;
  }

  void read_line(std::size_t index) {
    const std::string_view marks = contains(lines_[index], ">") ? quote_marks.capture(lines_[index]) : "";
    const auto depth = static_cast<std::size_t>(std::ranges::count(marks, '>'));
    std::string_view body = take_heading(lines_[index].substr(marks.size()), index, depth);
    const auto [its_depth, speaker] = *std::prev(at_depth_.upper_bound(depth));
    const std::string_view words = trim(body);
    longest_line_ = std::max(longest_line_, words.size());
    if (words.size() > 20) {
      const auto [first, is_new] = first_written_.try_emplace(words, speaker);
      // What is quoted has been read where it was written, and tells who the quoted person is.
      if (!is_new && same_as(first->second) != same_as(at_depth_[0]) && (depth > 0 || words.size() > 60)) {
        speakers_[speaker].is_opener = speakers_[speaker].is_opener || (its_depth > 0 && first->second == opener_);
        body = "";
      }
    }
    if (!speakers_[speaker].has_trouble && tells_of_trouble.search(body) && !tells_of_no_trouble.search(body) &&
        !lower(words).starts_with("subject: re:"))
      speakers_[speaker].has_trouble = true;
    read_.push_back({body, speaker});
  }

  /// The earliest who has trouble. A reply may stand above the question that it quotes.
  [[nodiscard]] std::size_t choose_asker() const {
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < speakers_.size(); ++i) order.push_back(i);
    if (runs_backwards_) std::ranges::reverse(order);
    const bool opens_with_quotation = speakers_.size() > opener_ + 1 && speakers_[opener_ + 1].first_depth > 0;
    if (opens_with_quotation)
      std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return speakers_[i].first_depth; });
    const auto troubled = std::ranges::find_if(order, [&](std::size_t i) { return speakers_[i].has_trouble; });
    return troubled == order.end() || (!opens_with_quotation && !runs_backwards_) ? opener_ : same_as(*troubled);
  }

  std::vector<std::string_view> lines_;
  bool has_labels_;
  std::vector<ThreadLine> read_;
  std::vector<Speaker> speakers_{{}};
  std::map<std::string, std::size_t> by_word_;
  std::map<std::size_t, std::size_t> at_depth_{{0, 0}};
  std::unordered_map<std::string_view, std::size_t> first_written_;
  std::vector<std::size_t> turn_starts_;
  std::size_t opener_ = 0;
  std::size_t longest_line_ = 0;
  bool runs_backwards_ = false;
  bool in_signature_ = false;
};

}  // namespace

AskersPart askers_part(std::string_view text) { return VoiceReader(text).part(); }

std::string without_quote_marks(std::string_view text) { return quote_marks.replace_all(text, ""); }

}  // namespace fprofdoctor::posts
