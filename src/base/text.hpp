#pragma once

#include <fmt/format.h>
#include <algorithm>

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fprofdoctor::inline base {

using Strings = std::vector<std::string>;
using Choices = std::initializer_list<std::string_view>;

bool contains(std::string_view text, std::string_view part);
bool contains_any(std::string_view text, Choices parts);
bool starts_with_any(std::string_view text, Choices prefixes);
bool ends_with_any(std::string_view text, Choices suffixes);
bool is_one_of(std::string_view text, Choices choices);
bool is_letter(char c);
bool is_letter_or_digit(char c);
bool is_identifier_part(char c);
bool is_digits(std::string_view text);
bool has_word(const Strings& words, std::string_view word);

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::string upper(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::vector<std::string_view> split(std::string_view text, char separator);
std::vector<std::string_view> split_lines(std::string_view text);
std::vector<std::string_view> split_fields(std::string_view text);
/// The same, as strings of their own.
Strings split_words(std::string_view text);
std::string join(const Strings& words, std::string_view separator = " ");
Strings operator+(Strings first, const Strings& second);
Strings& operator+=(Strings& first, const Strings& second);
void add_once(Strings& words, std::string_view word);

/// What follows the last slash of either kind: recorded paths may come from another system.
std::string_view base_name(std::string_view path);
/// Without the differences of letter case and slash that Windows ignores. The length stays.
std::string comparable_path(std::string_view path);

template <class Item>
std::span<const Item> at_most(std::size_t count, const std::vector<Item>& items) {
  return std::span(items).first(std::min(count, items.size()));
}

/// The first `most` lines that are not blank, each cut to a readable length.
Strings first_lines(std::string_view text, std::size_t most);
std::optional<double> to_number(std::string_view text);

/// "1 sample", "1,200 samples".
std::string counted(std::uint64_t count, std::string_view noun);
std::string with_commas(std::uint64_t number);
/// "a, b and c", or "a, b and 7 more".
std::string listed(const Strings& items, std::size_t most = 4);
std::string percent(double part, double whole);
std::string duration_text(double seconds);
/// "64 MiB", "2 GiB"
std::string size_text(std::uint64_t bytes);

}  // namespace fprofdoctor::inline base
