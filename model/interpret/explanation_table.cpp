#include "model/interpret/explanation_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/io/fields.hpp"
#include "data/io/text.hpp"

namespace sixma {
namespace {

constexpr std::size_t kMutantsAtOnce = std::size_t{1} << 16;
constexpr std::string_view kColumns[] = {"score", "offset", "base", "A", "C", "G", "T"};

}  // namespace

ExplanationTable::ExplanationTable(const Model& model, const Compute& compute, std::size_t job_windows,
                                   char separator)
    : predictor_(model.predictor(compute, job_windows)), reader_(model, compute), separator_(separator) {
  sums_.importance.resize(model.shape().length);
  if (!reader_.empty()) sums_.attention.resize(model.shape().length);
}

std::string ExplanationTable::header() const {
  std::string text = "id";
  for (const std::string_view name : kColumns) (text += separator_) += name;
  if (!reader_.empty()) (text += separator_) += "attention";
  return text + '\n';
}

void ExplanationTable::add(const WindowBatch& batch,
                           const std::function<void(std::string_view, std::size_t)>& write) {
  const std::size_t step = kMutantsAtOnce / (mutants_of(batch.windows.length()) + 1);
  const std::size_t weights = sums_.attention.size();
  std::size_t done = 0;
  for (std::size_t first = 0; first < batch.size(); first += step) {
    const std::span usable = std::span(batch.usable).subspan(first, std::min(step, batch.size() - first));
    const WindowSpan windows =
        batch.windows.span().slice(done, usable.size() - std::ranges::count(usable, 0));
    const std::vector<Explanation> explanations = explain(*predictor_, windows);
    const std::vector<float> attention = reader_.read(windows).mean;
    std::string text;
    for (std::size_t record = 0, i = 0; record < usable.size(); ++record) {
      if (usable[record] == 0) {
        add_unusable(batch.id(first + record), text);
        continue;
      }
      add_window(batch.id(first + record), windows[i], explanations[i],
                 std::span(attention).subspan(i * weights, weights), text);
      ++i;
    }
    write(text, usable.size());
    done += windows.count;
  }
}

void ExplanationTable::add_window(std::string_view id, PackedWindow window, const Explanation& explanation,
                                  std::span<const float> attention, std::string& text) {
  std::string start;
  append_text_field(start, id, separator_);
  append_score(start += separator_, explanation.score);
  const auto out = std::back_inserter(text);
  const int length = static_cast<int>(explanation.effects.size());
  for (int p = 0; p < length; ++p) {
    const int base = window.base(p);
    fmt::format_to(out, "{1}{0}{2}{0}{3}", separator_, start, p - length / 2, kBaseLetters[base]);
    for (const int code : kAlphabeticalCodes) {
      if (p == length / 2 && code != base)
        (text += separator_) += "NA";
      else
        fmt::format_to(out, "{}{:.4g}", separator_, explanation.effects[p][code]);
    }
    if (!attention.empty()) {
      fmt::format_to(out, "{}{:.4g}", separator_, attention[p]);
      sums_.attention[p] += attention[p];
    }
    text += '\n';
    sums_.importance[p][base] += explanation.importance(p);
  }
  ++sums_.windows;
  sums_.score += explanation.score;
}

void ExplanationTable::add_unusable(std::string_view id, std::string& text) const {
  append_text_field(text, id, separator_);
  for (std::size_t i = 0; i < std::size(kColumns) + (reader_.empty() ? 0 : 1); ++i)
    (text += separator_) += "NA";
  text += '\n';
}

MeanExplanation ExplanationTable::mean() const {
  MeanExplanation mean = sums_;
  const auto windows = static_cast<double>(std::max<std::size_t>(sums_.windows, 1));
  mean.score /= windows;
  for (double& weight : mean.attention) weight /= windows;
  for (auto& bases : mean.importance) {
    for (double& importance : bases) importance /= windows;
  }
  return mean;
}

}  // namespace sixma
