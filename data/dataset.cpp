#include "data/dataset.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "data/io/text.hpp"
#include "data/window_reader.hpp"

namespace sixma {
namespace {

constexpr std::size_t kMostWindows = 1'000'000'000;  // Rows are numbered in 32 bits.

void append_file(const std::string& path, Labels labels, Dataset& data) {
  WindowReader reader({path}, data.shape, labels);
  while (const std::optional<WindowBatch> batch = reader.next()) {
    if (data.shape.length == kAnyLength) {
      data.shape.length = batch->windows.length();
      data.windows = Windows(data.shape.length);
    }
    for (std::size_t i = 0; i < batch->windows.size(); ++i) data.windows.append(batch->windows[i]);
    for (std::size_t i = 0; i < batch->size(); ++i)
      if (batch->usable[i] != 0) data.labels.push_back(batch->labels[i]);
    if (data.size() > kMostWindows)
      throw std::runtime_error(fmt::format("{} takes the data past the limit of {} windows; give a sample",
                                           path, with_commas(kMostWindows)));
  }
  data.skipped.ambiguous += reader.skipped().ambiguous;
  data.skipped.wrong_centre += reader.skipped().wrong_centre;
}

void keep_commonest_centre(Dataset& data) {
  const auto centre_of = [&](std::size_t row) { return data.windows[row].base(data.shape.flank()); };
  std::array<std::size_t, 4> counts{};
  for (std::size_t row = 0; row < data.size(); ++row) ++counts[centre_of(row)];
  const auto centre = std::ranges::max_element(counts) - counts.begin();
  data.shape.centre = kBaseLetters[centre];
  data.skipped.wrong_centre = data.size() - counts[centre];
  if (data.skipped.wrong_centre == 0) return;

  std::vector<std::uint32_t> kept;
  for (std::uint32_t row = 0; row < data.size(); ++row) {
    if (centre_of(row) != centre) continue;
    data.labels[kept.size()] = data.labels[row];
    kept.push_back(row);
  }
  data.labels.resize(kept.size());
  data.windows = data.windows.select(kept);
}

}  // namespace

std::string Skipped::describe(const WindowShape& shape) const {
  std::vector<std::string> causes;
  if (ambiguous > 0) causes.push_back(with_commas(ambiguous) + " with N or another ambiguous letter");
  if (wrong_centre > 0)
    causes.push_back(fmt::format("{} whose centre base is not {}", with_commas(wrong_centre), shape.centre));
  if (causes.empty()) return "skipped no windows";
  return fmt::format("skipped {} window{} ({})", with_commas(total()), total() == 1 ? "" : "s",
                     fmt::join(causes, ", "));
}

Dataset read_dataset(const DataFiles& files, std::optional<WindowShape> shape) {
  if (files.positive.empty() && files.negative.empty() && files.labelled.empty())
    return {.shape = shape.value_or(WindowShape{})};
  Dataset data{.shape = shape.value_or(WindowShape{.length = kAnyLength, .centre = kAnyCentre})};
  for (const std::string& path : files.positive) append_file(path, Labels::kAllPositive, data);
  for (const std::string& path : files.negative) append_file(path, Labels::kAllNegative, data);
  for (const std::string& path : files.labelled) append_file(path, Labels::kInFile, data);
  if (!shape) keep_commonest_centre(data);
  return data;
}

}  // namespace sixma
