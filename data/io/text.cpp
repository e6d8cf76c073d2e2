#include "data/io/text.hpp"

#include <fmt/format.h>

#include <cctype>
#include <sstream>

namespace sixma {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::vector<std::string> split_text(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string shown = "'";
  for (const unsigned char letter : text.substr(0, kLongest)) {
    if (letter == '\t' || (letter >= ' ' && letter <= '~'))
      shown += static_cast<char>(letter);
    else
      shown += fmt::format("\\x{:02x}", letter);
  }
  return shown + (text.size() > kLongest ? "...'" : "'");
}

std::string with_commas(unsigned long long number) { return fmt::to_string(fmt::group_digits(number)); }

void append_integer(std::string& text, unsigned long long number) {
  const fmt::format_int digits(number);
  text.append(digits.data(), digits.size());
}

void append_score(std::string& text, float score) {
  char digits[64];  // The smallest float has 45 decimals.
  text.append(digits, std::to_chars(digits, std::end(digits), score, std::chars_format::fixed).ptr - digits);
}

}  // namespace sixma
