// The table that `explain` writes, and the means of all that it has written.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "data/window_reader.hpp"
#include "model/interpret/attention_reader.hpp"
#include "model/interpret/mutagenesis.hpp"

namespace sixma {

struct MeanExplanation {
  std::size_t windows = 0;
  double score = 0;
  // [position][base code]: Explanation::importance where a window has that base, and 0 where it has another.
  std::vector<std::array<double, 4>> importance;
  std::vector<double> attention;  // Empty for a model without it.
};

class ExplanationTable {
 public:
  ExplanationTable(const Model& model, const Compute& compute, std::size_t job_windows, char separator);

  std::string header() const;
  // A row for each base of each usable record, and one of NA for any other. They are many, so they go to
  // write(rows, records) a few records at a time.
  void add(const WindowBatch& batch, const std::function<void(std::string_view, std::size_t)>& write);
  MeanExplanation mean() const;

 private:
  void add_window(std::string_view id, PackedWindow window, const Explanation& explanation,
                  std::span<const float> attention, std::string& text);
  void add_unusable(std::string_view id, std::string& text) const;

  std::unique_ptr<Predictor> predictor_;
  AttentionReader reader_;
  char separator_;
  MeanExplanation sums_;
};

}  // namespace sixma
