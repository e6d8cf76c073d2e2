#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/dataset.hpp"
#include "data/io/input.hpp"
#include "data/windows.hpp"

namespace sixma {

class RecordReader;
struct Record;

// Records in input order, those that cannot be scored included.
struct WindowBatch {
  Windows windows;  // The usable records alone.
  std::vector<std::uint8_t> usable{};
  std::vector<std::uint8_t> labels{};  // Empty if labels are ignored.
  std::string all_letters{};
  std::string all_ids{};
  std::vector<std::size_t> id_bounds{0};

  std::size_t size() const { return usable.size(); }
  // In upper case.
  std::string_view letters(std::size_t i) const {
    return std::string_view(all_letters).substr(i * windows.length(), windows.length());
  }
  // A record without an id has its number, counted from 1.
  std::string_view id(std::size_t i) const {
    return std::string_view(all_ids).substr(id_bounds[i], id_bounds[i + 1] - id_bounds[i]);
  }
};

enum class Labels { kIgnored, kInFile, kAllPositive, kAllNegative };

// In a WindowShape, these accept the first record's length, and any centre base.
inline constexpr int kAnyLength = 0;
inline constexpr char kAnyCentre = 'N';

// The one reader of windows: streams FASTA, tables or one sequence a line, from one input after another.
class WindowReader {
 public:
  static constexpr std::size_t kBatchRecords = std::size_t{1} << 15;

  WindowReader(std::vector<Input> inputs, WindowShape shape, Labels labels = Labels::kIgnored);
  ~WindowReader();

  // Empty after the last batch. It is an error if no record at all is usable.
  std::optional<WindowBatch> next();

  // Before the first batch: about how many records there are, by reading ahead. The count of a small job is
  // exact, whatever its format. A large job from a pipe gives the largest size_t.
  std::size_t estimate_records();
  // From 0 to 1. Empty while a pipe has more to give.
  std::optional<double> share_read() const;

  std::size_t records_read() const { return records_; }
  const Skipped& skipped() const { return skipped_; }

 private:
  std::optional<WindowBatch> read_batch();
  const Record* next_record();
  void add(const Record& record, WindowBatch& batch);
  void check_letters(const Record& record) const;
  void check_length(const Record& record) const;
  bool label_of(const Record& record);

  std::vector<Input> inputs_;
  WindowShape shape_;
  Labels labels_;
  std::optional<double> total_bytes_ = 0;
  double finished_bytes_ = 0;
  std::size_t next_input_ = 0;
  std::unique_ptr<RecordReader> file_;
  std::optional<int> negative_label_;  // The file's spelling: 0 or -1.
  std::deque<WindowBatch> ahead_;
  std::size_t records_ = 0;
  Skipped skipped_;
};

}  // namespace sixma
