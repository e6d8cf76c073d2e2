#include "data/io/line_reader.hpp"

#include <doctest/doctest.h>

#include "data/io/fields.hpp"
#include "tests/support/sequences.hpp"
#include "tests/support/temp_dir.hpp"

namespace sixma {
namespace {

using doctest::Contains;
using Words = std::vector<std::string>;

Words lines_of(std::string_view bytes) {
  LineReader reader(Input("in.txt", bytes));
  Words lines;
  for (bool starts_line = true; const auto piece = reader.next_piece(); starts_line = reader.line_ended())
    (starts_line ? lines.emplace_back() : lines.back()) += *piece;
  return lines;
}

Words fields_of(std::string_view text, char separator) {
  LineReader lines(Input("in.csv", text));
  Fields fields(separator);
  fields.split_row(lines.next().value_or(""), lines);
  return {fields.begin(), fields.end()};
}

}  // namespace

TEST_CASE("every kind of line end gives the same lines, wherever the buffer ends") {
  for (const std::string end : {"\n", "\r\n", "\r"})
    for (const std::size_t shorter : {0, 1, 2, 3}) {
      const Words lines{std::string(LineReader::kLongestLine - shorter, 'A'), "", "b", "c"};
      std::string text;
      for (const std::string& line : lines) text.append(line).append(end);
      CHECK((lines_of(text) == lines));
      CHECK((lines_of(text.substr(0, text.size() - end.size())) == lines));
    }
}

TEST_CASE("compressed text that is cut anywhere is an error") {
  std::mt19937 random(1);
  const std::string text = random_letters(random, 600, "ACGT\n");
  for (const std::string& packed : {gzip(text), bgzip(text)}) {
    CHECK(lines_of(packed + packed) == lines_of(text + text));
    for (std::size_t size = 2; size < packed.size(); ++size) {
      CAPTURE(size);
      CHECK_THROWS_WITH(lines_of(packed.substr(0, size)), Contains("in.txt is truncated"));
      if (size < packed.size() - 1) CHECK_THROWS(lines_of(packed + packed.substr(0, size)));
    }
  }
}

TEST_CASE("what is not text is named") {
  using namespace std::string_literals;
  CHECK_THROWS_WITH(lines_of("\x7F"
                             "ELF\0\0"s),
                    Contains("binary"));
  CHECK_THROWS_WITH(lines_of("\xFF\xFE>\0a\0"s), Contains("UTF-16"));
  CHECK_THROWS_WITH(lines_of("PK\3\4"), Contains("Excel"));
  CHECK_THROWS_WITH(lines_of("version https://git-lfs.github.com/spec/v1\n"), Contains("Git LFS"));
}

TEST_CASE("a path is a local file, even if it reads like one of htslib's URLs") {
  CHECK_THROWS_WITH(LineReader(Input("data:,ACGT")), Contains("No such file"));
  const TempDir dir;
  CHECK_THROWS_WITH(LineReader(Input(dir.path())), Contains("Is a directory"));
}

TEST_CASE("fields lose their quotes and padding") {
  CHECK(fields_of(" a , \"b,\"\"c\"\"\" ,,d,,", ',') == Words{"a", "b,\"c\"", "", "d"});
  CHECK(fields_of("a \t b\t\"c d\" e", kBlanks) == Words{"a", "b", "c d", "e"});
  CHECK(fields_of("\t\"5' end\t\"x\" y", '\t') == Words{"", "\"5' end", "\"x\" y"});
  CHECK(fields_of("\"two\nlines\";b\nnext", ';') == Words{"two\nlines", "b"});
  CHECK(fields_of(",, ,", ',').empty());
  CHECK_THROWS_WITH(fields_of("a,\"b\nc\n", ','), Contains("in.csv, line 1: a quote"));
}

TEST_CASE("text written to CSV reads back, and never starts a formula") {
  std::mt19937 random(2);
  for (int round = 0; round < 500; ++round) {
    const std::string text =
        random_letters(random, 1, "a\",=+-@") + random_letters(random, random() % 6, "a\",;= \n") + 'z';
    std::string row;
    append_text_field(row, text, ',');
    const bool is_formula = text.find_first_of("=+-@") == 0;
    CHECK(fields_of(row + ",next", ',') == Words{is_formula ? '\'' + text : text, "next"});
  }
}

}  // namespace sixma
