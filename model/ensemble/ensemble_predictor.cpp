#include "model/ensemble/ensemble_predictor.hpp"

#include <algorithm>

namespace sixma {
namespace {

// Each member's k-mer tables take 303 MB. A GPU knows its free memory, but a process on a shared host does
// not.
constexpr int kMostTablesOnHost = 3;

// Rounded weights can add up to a little over 1.
void add_share(float& mean, float weight, float value) { mean = std::min(1.0F, mean + weight * value); }

}  // namespace

EnsemblePredictor::EnsemblePredictor(std::span<const Member> members, const Compute& compute,
                                     std::size_t job_windows) {
  for (const Member& member : members) {
    // Under Scorer::kAuto, a small job gets no tables.
    const bool has_room = compute.backend.traits().is_gpu || with_tables_ < kMostTablesOnHost;
    Part part{member.model->predictor(compute, has_room ? job_windows : 0),
              static_cast<float>(member.weight)};
    if (part.predictor->uses_tables()) ++with_tables_;
    for (const std::string& name : part.predictor->confidence_names()) {
      const std::size_t column = std::ranges::find(names_, name) - names_.begin();
      if (column == names_.size()) names_.push_back(name);
      column_weights_.resize(names_.size());
      column_weights_[column] += part.weight;
      part.columns.push_back(column);
    }
    parts_.push_back(std::move(part));
  }
}

std::string EnsemblePredictor::method() const {
  std::string methods;
  for (const Part& part : parts_)
    if (const std::string own = part.predictor->method(); methods.find(own) == std::string::npos)
      methods += (methods.empty() ? "" : " and ") + own;
  return methods;
}

std::size_t EnsemblePredictor::tables_pay_from() const {
  std::size_t least = kManyWindows;
  for (const Part& part : parts_) least = std::min(least, part.predictor->tables_pay_from());
  return least;
}

void EnsemblePredictor::score_into(WindowSpan windows, std::span<float> scores,
                                   std::span<float> confidences) {
  std::ranges::fill(scores, 0);
  std::ranges::fill(confidences, 0);
  part_scores_.resize(windows.count);
  for (const Part& part : parts_) {
    const std::size_t width = confidences.empty() ? 0 : part.columns.size();
    part_confidences_.resize(windows.count * width);
    part.predictor->score_into(windows, part_scores_, part_confidences_);
    for (std::size_t i = 0; i < windows.count; ++i) {
      add_share(scores[i], part.weight, part_scores_[i]);
      for (std::size_t own = 0; own < width; ++own) {
        const std::size_t column = part.columns[own];
        add_share(confidences[i * names_.size() + column], part.weight / column_weights_[column],
                  part_confidences_[i * width + own]);
      }
    }
  }
}

// Each member scans in its own fastest way. At threshold 0 they all list the same sites.
void EnsemblePredictor::scan(const PackedStretch& stretch, float threshold, std::vector<SiteCall>& calls) {
  calls.clear();
  for (const Part& part : parts_) {
    part.predictor->scan(stretch, 0, part_calls_);
    if (calls.empty())
      for (const SiteCall& site : part_calls_) calls.push_back({site.offset, site.strand});
    for (std::size_t i = 0; i < calls.size(); ++i)
      add_share(calls[i].score, part.weight, part_calls_.at(i).score);
  }
  std::erase_if(calls, [&](const SiteCall& call) { return call.score < threshold; });
}

}  // namespace sixma
