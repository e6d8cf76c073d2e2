// The fields of a table's rows, read and written.
#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/io/line_reader.hpp"

namespace sixma {

// As a separator: any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

// Cuts rows into fields without their quotes, the blanks around them, or empty ones at the row's end.
// So an empty row has no fields. A field lasts until the next row, and no longer than its line.
class Fields {
 public:
  static constexpr std::size_t kAbsent = std::numeric_limits<std::size_t>::max();

  explicit Fields(char separator) : separator_(separator) {}
  void set_separator(char separator) { separator_ = separator; }

  // False if the line ends inside quotes, which only CSV allows: elsewhere a lone quote is text.
  bool split(std::string_view line);
  // The same, and takes further lines from `lines` while a quote is open.
  void split_row(std::string_view line, LineReader& lines);
  // Takes these columns of `row`, and lasts as long as it does.
  void arrange(const Fields& row, std::span<const std::size_t> columns);
  // Gives a header the empty cell that R leaves out above the row names.
  void add_first() { fields_.emplace(fields_.begin()); }

  std::size_t size() const { return fields_.size(); }
  bool empty() const { return fields_.empty(); }
  // Empty past the last field.
  std::string_view operator[](std::size_t i) const { return i < size() ? fields_[i] : std::string_view{}; }
  auto begin() const { return fields_.begin(); }
  auto end() const { return fields_.end(); }

 private:
  enum class Quotes { kClosed, kOpen, kText };

  bool separates(char letter) const {
    return letter == separator_ || (separator_ == kBlanks && letter == '\t');
  }
  std::string_view without_padding(std::string_view rest) const;
  Quotes take_quoted(std::string_view& rest);
  void drop_empty_end();

  char separator_;
  std::vector<std::string_view> fields_;
  std::string unquoted_;
  std::string joined_;
};

// A column's name in lower case, with its letters and digits alone.
std::string plain_name(std::string_view name);

// Whether a cell is a spreadsheet's error value, such as #N/A.
bool is_spreadsheet_error(std::string_view text);
// Whether a line or a cell starts with #, other than as such a value.
bool starts_comment(std::string_view text);

// A comma for a name that ends in .csv, compressed or not, and otherwise a tab.
char separator_for(std::string_view path);

// Appends a user's text as one field. In CSV it is quoted as needed, and an apostrophe keeps a spreadsheet
// from running it as a formula. In TSV, which scripts read, only tabs and line ends change, to spaces.
void append_text_field(std::string& row, std::string_view text, char separator);

}  // namespace sixma
