// Small helpers for the text of users' files.
#pragma once

#include <charconv>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sixma {

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text);

// A final separator starts no part.
std::vector<std::string> split_text(const std::string& text, char separator);

// In quotes, cut short and without control characters, for a message.
std::string excerpt(std::string_view text);

// 1234567 as 1,234,567.
std::string with_commas(unsigned long long number);

void append_integer(std::string& text, unsigned long long number);
// The fewest decimals that read back as the same float, so that filtering printed scores loses nothing.
void append_score(std::string& text, float score);

// Empty unless all of `text` is one number.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const char* end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return number;
}

}  // namespace sixma
