#include "data/window_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "data/io/text.hpp"
#include "data/letters.hpp"
#include "data/record_reader.hpp"
#include "data/table_sample.hpp"

namespace sixma {

WindowReader::WindowReader(std::vector<Input> inputs, WindowShape shape, Labels labels)
    : inputs_(std::move(inputs)), shape_(shape), labels_(labels) {
  for (const Input& input : inputs_) {
    const std::optional<std::uint64_t> size = input.size();
    total_bytes_ = size && total_bytes_ ? std::optional(*total_bytes_ + *size) : std::nullopt;
  }
}

WindowReader::~WindowReader() = default;

std::optional<WindowBatch> WindowReader::next() {
  if (ahead_.empty()) return read_batch();
  WindowBatch batch = std::move(ahead_.front());
  ahead_.pop_front();
  return batch;
}

std::size_t WindowReader::estimate_records() {
  constexpr std::size_t kBatchesAhead = 8;
  while (ahead_.size() < kBatchesAhead) {
    std::optional<WindowBatch> batch = read_batch();
    if (!batch) return records_;
    ahead_.push_back(std::move(*batch));
  }
  const std::optional<double> share = share_read();
  return share ? static_cast<std::size_t>(records_ / *share) : std::numeric_limits<std::size_t>::max();
}

std::optional<double> WindowReader::share_read() const {
  if (!file_ && next_input_ == inputs_.size()) return 1;
  if (!total_bytes_ || *total_bytes_ == 0) return std::nullopt;
  return std::min(1.0, (finished_bytes_ + (file_ ? file_->lines().stored_bytes_read() : 0)) / *total_bytes_);
}

const Record* WindowReader::next_record() {
  while (file_ || next_input_ < inputs_.size()) {
    if (!file_) file_ = std::make_unique<RecordReader>(inputs_[next_input_++], labels_ == Labels::kInFile);
    if (const Record* record = file_->next()) return record;
    finished_bytes_ += file_->lines().stored_bytes_read();
    file_.reset();
    negative_label_.reset();
  }
  if (records_ > 0 && records_ == skipped_.total())
    throw std::runtime_error(fmt::format(
        "no window of {}{} is usable: {}. Each needs A, C, G and T alone, around the site's base",
        inputs_[0].name(), inputs_.size() > 1 ? " or the other files" : "", skipped_.describe(shape_)));
  return nullptr;
}

std::optional<WindowBatch> WindowReader::read_batch() {
  constexpr std::size_t kMostIdBytes = std::size_t{4} << 20;
  const Record* record = next_record();
  if (record == nullptr) return std::nullopt;
  if (shape_.length == kAnyLength && record->length % 2 == 1 && record->length >= kShortestWindow &&
      record->length <= kLongestWindow)
    shape_.length = static_cast<int>(record->length);
  WindowBatch batch{.windows = Windows(shape_.length)};
  while (record != nullptr) {
    add(*record, batch);
    record = batch.size() < kBatchRecords && batch.all_ids.size() < kMostIdBytes ? next_record() : nullptr;
  }
  return batch;
}

void WindowReader::add(const Record& record, WindowBatch& batch) {
  check_length(record);
  const char centre = upper_case(record.letters[shape_.flank()]);
  const bool usable =
      (centre == shape_.centre || shape_.centre == kAnyCentre) && batch.windows.try_append(record.letters);
  if (!usable) {
    check_letters(record);
    const bool all_known = record.letters.find_first_not_of("ACGTacgt") == std::string_view::npos;
    ++(all_known ? skipped_.wrong_centre : skipped_.ambiguous);
  }
  ++records_;
  batch.usable.push_back(static_cast<std::uint8_t>(usable));
  if (labels_ != Labels::kIgnored) batch.labels.push_back(static_cast<std::uint8_t>(label_of(record)));
  batch.all_letters += record.letters;
  const auto added = batch.all_letters.end() - shape_.length;
  std::transform(added, batch.all_letters.end(), added, [](char letter) { return upper_case(letter); });
  if (record.id.empty())
    append_integer(batch.all_ids, records_);
  else
    batch.all_ids += record.id;
  batch.id_bounds.push_back(batch.all_ids.size());
}

void WindowReader::check_letters(const Record& record) const {
  const std::size_t place = record.letters.find_first_not_of(kDnaLetters);
  if (place == std::string_view::npos) return;
  file_->fail(fmt::format(
      "is not DNA: {} has {} at position {}; give A, C, G, T or IUPAC codes, not protein or other text",
      excerpt(record.letters), excerpt(record.letters.substr(place, 1)), place + 1));
}

void WindowReader::check_length(const Record& record) const {
  if (record.length > 0 && std::cmp_equal(record.length, shape_.length)) return;
  check_letters(record);
  if (shape_.length == kAnyLength)
    file_->fail(fmt::format(
        "has {} bases, but a window has an odd number from {} to {}; cut windows with the site in the middle",
        record.length, kShortestWindow, kLongestWindow));
  file_->fail(fmt::format("has {} bases, but {} {}; {}", record.length,
                          shape_.centre == kAnyCentre ? "the first window has" : "the model takes windows of",
                          shape_.length,
                          std::cmp_greater(record.length, shape_.length)
                              ? "`sixma scan` scores every site of a longer sequence"
                              : fmt::format("give {} bases on each side of the site", shape_.flank())));
}

bool WindowReader::label_of(const Record& record) {
  const std::optional<int> label = record.label ? parse_label(*record.label) : std::nullopt;
  if (labels_ != Labels::kInFile) {
    const bool positive = labels_ == Labels::kAllPositive;
    const auto refuse = [&](std::string_view text, std::string_view contrast, std::string_view way_out) {
      file_->fail(fmt::format(
          "has the label {}{}, but its file was given as {}; give a file of both classes with --labelled{}",
          excerpt(text), contrast, positive ? "--positive" : "--negative", way_out));
    };
    if (label && (*label == 1) != positive) refuse(record.label.value_or(""), "", "");
    if (const std::optional<std::string_view> text = file_->second_class())
      refuse(*text, ", unlike those before it", ", or remove that field if it is no label");
    return positive;
  }
  if (!label)
    file_->fail(fmt::format("has the label {}; labels must be {}", excerpt(record.label.value_or("")),
                            kLabelSpellings));
  if (*label == 1) return true;
  if (negative_label_.value_or(*label) != *label)
    file_->fail(
        "makes three classes of the labels 1, 0 and -1; mark all negatives alike, and remove unlabelled "
        "rows");
  negative_label_ = label;
  return false;
}

}  // namespace sixma
