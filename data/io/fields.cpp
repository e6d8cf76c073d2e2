#include "data/io/fields.hpp"

#include <algorithm>
#include <cctype>

#include "data/io/output_file.hpp"
#include "data/io/text.hpp"

namespace sixma {

std::string_view Fields::without_padding(std::string_view rest) const {
  while (!rest.empty() && is_blank(rest.front()) && (separator_ == kBlanks || rest.front() != separator_))
    rest.remove_prefix(1);
  return rest;
}

Fields::Quotes Fields::take_quoted(std::string_view& rest) {
  const std::size_t start = unquoted_.size();
  for (std::size_t i = 1; i < rest.size(); ++i) {
    if (rest[i] == '"' && !rest.substr(i + 1).starts_with('"')) {
      const std::string_view after =
          separator_ == kBlanks ? rest.substr(i + 1) : without_padding(rest.substr(i + 1));
      if (!after.empty() && !separates(after.front())) return Quotes::kText;
      fields_.push_back(trimmed(std::string_view(unquoted_).substr(start)));
      rest = after;
      return Quotes::kClosed;
    }
    unquoted_ += rest[i];
    if (rest[i] == '"') ++i;
  }
  return is_blank(separator_) ? Quotes::kText : Quotes::kOpen;
}

bool Fields::split(std::string_view line) {
  fields_.clear();
  unquoted_.clear();
  unquoted_.reserve(line.size());  // Fields point into it, so it must not move.
  for (std::string_view rest = without_padding(line); !rest.empty(); rest = without_padding(rest.substr(1))) {
    const std::size_t kept = unquoted_.size();
    const Quotes quotes = rest.front() == '"' ? take_quoted(rest) : Quotes::kText;
    if (quotes == Quotes::kOpen) return false;
    if (quotes == Quotes::kText) {
      unquoted_.resize(kept);
      const std::size_t length = separator_ == kBlanks ? std::ranges::find_if(rest, is_blank) - rest.begin()
                                                       : std::min(rest.find(separator_), rest.size());
      fields_.push_back(trimmed(rest.substr(0, length)));
      rest.remove_prefix(length);
    }
    if (rest.empty()) break;
  }
  drop_empty_end();
  return true;
}

void Fields::drop_empty_end() {
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
}

void Fields::arrange(const Fields& row, std::span<const std::size_t> columns) {
  fields_.clear();
  for (const std::size_t column : columns) fields_.push_back(row[column]);
  drop_empty_end();
}

void Fields::split_row(std::string_view line, LineReader& lines) {
  constexpr std::uint64_t kMostLines = 100;
  if (split(line)) return;
  const std::uint64_t first = lines.line_number();
  joined_ = line;
  do {
    const auto more = lines.next();
    if (!more || lines.line_number() - first > kMostLines || joined_.size() > LineReader::kLongestLine)
      lines.fail_at(first, "a quote is opened and not closed; close it or remove it");
    joined_.append("\n").append(*more);
  } while (!split(joined_));
}

std::string plain_name(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return plain;
}

bool is_spreadsheet_error(std::string_view text) {
  constexpr std::string_view kErrors[] = {"#N/A",  "#VALUE!", "#REF!",  "#NAME?",
                                          "#NUM!", "#DIV/0!", "#NULL!", "#SPILL!"};
  return std::ranges::any_of(kErrors, [&](std::string_view error) { return text.starts_with(error); });
}

bool starts_comment(std::string_view text) { return text.starts_with('#') && !is_spreadsheet_error(text); }

char separator_for(std::string_view path) { return format_extension(path) == ".csv" ? ',' : '\t'; }

void append_text_field(std::string& row, std::string_view text, char separator) {
  if (separator == '\t') {
    row += text;
    std::replace_if(
        row.end() - std::ssize(text), row.end(), [](char c) { return c == '\t' || c == '\n'; }, ' ');
    return;
  }
  // A semicolon is quoted too, as it is the separator of spreadsheets in much of the world.
  const bool quoted = text.find_first_of(",;\"\t\n") != std::string_view::npos;
  if (quoted) row += '"';
  if (trimmed(text).find_first_of("=+-@\n") == 0) row += '\'';
  for (const char letter : text) row.append(letter == '"' ? 2 : 1, letter);
  if (quoted) row += '"';
}

}  // namespace sixma
