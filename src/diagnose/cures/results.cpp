#include "diagnose/cures/results.hpp"

#include <charconv>
#include <cmath>

#include "base/pattern.hpp"

namespace fprofdoctor::diagnose {

namespace {

using Degree = ResultChange::Kind;

/// Lines that tell of the build, or of the day: "12:05:59", "CFLAGS: -O2"
const Pattern line_about_the_run(R"(\d:[ \d]\d:[ \d]\d|(?:^|[\s'"])-(?:O[0-3sgf]|march=|flto|fcheck))");
/// A number, a word, or the signs between them. No blank need stand before a number: "E=1.5", "2.0-4.0", "1,2".
const Pattern word_of_output(R"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?)"
                             R"(|[(\[/]?[^\s\d[:punct:]][^\s=:,;(\[{<>|"]*|[^\w\s.+-]+)");
const Pattern word_of_timing(
    R"((?i)time|^(?:m?s|secs?|seconds?|us)\W*$|elapsed|wall|cpu|clock|flop|/s|rate|speed|took)");
const Pattern undefined_number(R"((?i)\W*(?:nan|inf|infinity)\W*)");

constexpr double relative_rounding = 1e-6;
/// Residuals of this size are rounding themselves.
constexpr double absolute_rounding = 1e-10;

Results::Document document_of(std::string_view text) {
  Results::Document document;
  for (const std::string_view line : split_lines(text)) {
    // Whether gfortran prints this at a STOP depends on the flags.
    if (line.starts_with("Note: The following floating-point")) continue;
    Results::Line& words = document.lines.emplace_back();
    words.varies = line_about_the_run.search(line).has_value();
    for (const Pattern::Groups& word : word_of_output.search_all(line)) words.words.push_back({std::string(word[0])});
  }
  return document;
}

std::optional<double> number_in_output(std::string_view word) {
  const std::string plain = replace_all(lower(word.substr(word.starts_with('+') ? 1 : 0)), "d", "e");
  double number = 0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
  return error == std::errc() && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

/// The worth of its last printed digit; 0 for a whole number, which is a count.
double last_digit_of(std::string_view word) {
  const std::size_t exponent = std::min(word.find_first_of("eEdD"), word.size());
  const std::size_t point = word.find('.');
  if (point == std::string_view::npos) return 0;
  const double power = exponent < word.size() ? number_in_output(word.substr(exponent + 1)).value_or(0) : 0;
  return std::pow(10, power - static_cast<double>(exponent - point - 1));
}

/// A coarse clock can give the same time in every run of one version. A short number with an exponent is a result.
bool is_a_timing(const Results::Line& line, std::size_t place) {
  const std::span near = std::span(line.words).subspan(place - std::min<std::size_t>(place, 3));
  const auto tells_of_time = [](const Results::Word& word) { return word_of_timing.search(word.text).has_value(); };
  if (std::ranges::any_of(near.first(std::min(near.size(), std::min<std::size_t>(place, 3) + 2)), tells_of_time))
    return true;
  const std::string& word = line.words[place].text;
  if (word.find_first_of("eEdD") != std::string::npos) return false;
  const bool is_coarse = std::abs(number_in_output(word).value_or(0)) < 1e4 * last_digit_of(word);
  return is_coarse && std::ranges::any_of(line.words, &Results::Word::varies);
}

struct Worst {
  ResultChange change;
  double size = 0;

  void offer(Degree kind, double its_size, std::string words) {
    if (std::pair(kind, its_size) > std::pair(change.kind, size)) *this = {{kind, std::move(words)}, its_size};
  }
};

void compare_words(const std::string& old, const std::string& now, std::string_view name, Worst& worst) {
  const std::optional<double> before = number_in_output(old);
  const std::optional<double> after = number_in_output(now);
  if (!before || !after) {
    worst.offer(undefined_number.match(now) ? Degree::not_a_number : Degree::text, 0,
                old.starts_with("binary") ? fmt::format("{} is no text, and its bytes differ", name)
                                          : fmt::format("in {}, {:.30} became {:.30}", name, old, now));
    return;
  }
  const double difference = std::abs(*after - *before);
  if (difference == 0) return;
  const double relative = difference / std::max(std::abs(*before), std::abs(*after));
  const bool is_rounding =
      relative <= relative_rounding || difference <= std::max(absolute_rounding, 1.5 * last_digit_of(old));
  worst.offer(is_rounding ? Degree::rounding : Degree::numbers, relative,
              fmt::format("numbers changed{}, by at most {:.1g} of their size: in {}, {} became {}",
                          is_rounding ? " by rounding" : "", relative, name, old, now));
}

bool holds_undefined_number(const Results::Line& line) {
  return std::ranges::any_of(line.words,
                             [](const Results::Word& word) { return undefined_number.match(word.text).has_value(); });
}

void compare_lines(const Results::Line& old, const Results::Line& now, std::string_view name, Worst& worst) {
  if (old.varies || now.varies) return;
  if (old.words.size() != now.words.size()) {
    if (holds_undefined_number(now) && !holds_undefined_number(old))
      worst.offer(Degree::not_a_number, 0, fmt::format("a line of {} holds NaN or infinity", name));
    else
      worst.offer(Degree::text, 0, fmt::format("a line of {} has other words", name));
    return;
  }
  for (std::size_t i = 0; i < old.words.size(); ++i) {
    const auto& [text, varies] = old.words[i];
    if (varies || now.words[i].varies || text == now.words[i].text) continue;
    const bool are_numbers = number_in_output(text) && number_in_output(now.words[i].text);
    if (!are_numbers || !(is_a_timing(old, i) || is_a_timing(now, i)))
      compare_words(text, now.words[i].text, name, worst);
  }
}

}  // namespace

void Results::add(const Writings& writings) {
  for (const auto& [name, text] : writings) {
    const Document next = document_of(text);
    Document& known = documents_.try_emplace(name, next).first->second;
    known.varies = known.varies || known.lines.size() != next.lines.size();
    for (std::size_t i = 0; !known.varies && i < next.lines.size(); ++i) {
      Line& line = known.lines[i];
      line.varies = line.varies || next.lines[i].varies || line.words.size() != next.lines[i].words.size();
      for (std::size_t k = 0; !line.varies && k < line.words.size(); ++k)
        line.words[k].varies = line.words[k].varies || line.words[k].text != next.lines[i].words[k].text;
    }
  }
}

ResultChange Results::change_since(const Results& before) const {
  Worst worst;
  for (const auto& [name, old] : before.documents_) {
    const auto now = documents_.find(name);
    if (now == documents_.end()) {
      worst.offer(Degree::text, 1, fmt::format("{} was not written", name));
    } else if (old.varies || now->second.varies) {
      worst.offer(Degree::text, 0, fmt::format("{} has another length in each run, and could not be compared", name));
    } else if (old.lines.size() != now->second.lines.size()) {
      worst.offer(
          Degree::text, 1,
          fmt::format("{} has {} in place of {}", name, counted(now->second.lines.size(), "line"), old.lines.size()));
    } else {
      for (std::size_t i = 0; i < old.lines.size(); ++i) compare_lines(old.lines[i], now->second.lines[i], name, worst);
    }
  }
  return worst.change;
}

}  // namespace fprofdoctor::diagnose
