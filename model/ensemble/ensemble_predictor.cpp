#include "model/ensemble/ensemble_predictor.hpp"

#include <algorithm>

namespace sixma {

EnsemblePredictor::EnsemblePredictor(std::span<const Member> members, const Compute& compute,
                                     std::size_t job_windows) {
  for (const Member& member : members) {
    Part part{member.model->predictor(compute, job_windows), static_cast<float>(member.weight)};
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
      // Rounded weights can add up to a little over 1.
      scores[i] = std::min(1.0F, scores[i] + part.weight * part_scores_[i]);
      for (std::size_t own = 0; own < width; ++own) {
        const std::size_t column = part.columns[own];
        float& mean = confidences[i * names_.size() + column];
        mean =
            std::min(1.0F, mean + part.weight / column_weights_[column] * part_confidences_[i * width + own]);
      }
    }
  }
}

}  // namespace sixma
