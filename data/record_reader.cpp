#include "data/record_reader.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "data/io/text.hpp"
#include "data/letters.hpp"
#include "data/table_sample.hpp"

namespace sixma {

RecordReader::RecordReader(const Input& input, bool needs_labels)
    : lines_(input), layout_(find_window_layout(lines_, needs_labels)), fields_(layout_.separator) {
  while (lines_.line_number() < layout_.title_lines && lines_.next()) {
  }
}

const Record* RecordReader::next() {
  if (layout_.fasta ? read_fasta() : read_row()) {
    ++count_;
    return &record_;
  }
  if (count_ == 0) throw std::runtime_error(lines_.name() + " is empty; give a file with sequences");
  return nullptr;
}

std::optional<std::string_view> RecordReader::second_class() {
  if (layout_.label_like_columns.empty()) return std::nullopt;
  if (layout_.fasta) split_header();
  first_classes_.resize(layout_.label_like_columns.size());
  for (std::size_t i = 0; i < first_classes_.size(); ++i) {
    const std::string_view text = fields_[layout_.label_like_columns[i]];
    const std::optional<int> label = parse_label(text);
    if (!label) continue;
    const bool positive = *label == 1;
    if (first_classes_[i].value_or(positive) != positive) return text;
    first_classes_[i] = positive;
  }
  return std::nullopt;
}

void RecordReader::split_header() {
  header_words_ = fasta_.header();
  split_fasta_header(header_words_, fields_);
}

bool RecordReader::read_fasta() {
  if (!fasta_.next_record()) return false;
  letters_.clear();
  record_.length = 0;
  for (std::string_view piece = fasta_.next_letters(); !piece.empty(); piece = fasta_.next_letters()) {
    letters_ += piece.substr(0, kMostLetters - letters_.size());
    record_.length += piece.size();
  }
  record_.id = fasta_.id();
  record_.letters = letters_;
  if (layout_.label_column) {
    split_header();
    record_.label = fields_[*layout_.label_column];
  }
  return true;
}

bool RecordReader::read_row() {
  while (const auto line = lines_.next_piece()) {
    if (!lines_.line_ended()) {
      // Letters alone are a sequence, which is measured for the message about its length.
      if (line->find_first_of("\t,;| ") != std::string_view::npos) lines_.fail_as_too_long();
      record_ = {.length = line->size()};
      letters_ = line->substr(0, kMostLetters);
      record_.letters = letters_;
      while (!lines_.line_ended()) {
        const auto piece = lines_.next_piece();
        if (!piece) break;
        record_.length += piece->size();
      }
      return true;
    }
    const bool is_comment = starts_comment(*line);
    if (is_comment)
      fields_.split(*line);
    else
      fields_.split_row(*line, lines_);
    const std::string_view letters = fields_[layout_.sequence_column];
    // An id may start with #, and files that were joined with cat repeat their header.
    if (fields_.empty() || (is_comment && (layout_.sequence_column == 0 || !looks_like_sequence(letters))) ||
        (!letters.empty() && letters == layout_.sequence_name))
      continue;
    record_ = {.letters = letters.substr(0, kMostLetters), .length = letters.size()};
    if (layout_.id_column) record_.id = fields_[*layout_.id_column];
    if (layout_.label_column) record_.label = fields_[*layout_.label_column];
    return true;
  }
  return false;
}

void RecordReader::fail(std::string_view problem) const {
  const std::string name = record_.id.empty() ? std::to_string(count_) : excerpt(record_.id);
  lines_.fail_at(layout_.fasta ? fasta_.header_line() : lines_.line_number(),
                 fmt::format("record {} {}", name, problem));
}

}  // namespace sixma
