#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/ensemble/ensemble.hpp"

namespace sixma {

class EnsemblePredictor final : public Predictor {
 public:
  EnsemblePredictor(std::span<const Member> members, const Compute& compute, std::size_t job_windows);

  std::string method() const override;
  bool uses_tables() const override { return with_tables_ > 0; }
  std::size_t tables_pay_from() const override;
  std::vector<std::string> confidence_names() const override { return names_; }
  void score_into(WindowSpan windows, std::span<float> scores, std::span<float> confidences) override;
  void scan(const PackedStretch& stretch, float threshold, std::vector<SiteCall>& calls) override;

 private:
  struct Part {
    std::unique_ptr<Predictor> predictor;
    float weight = 0;
    std::vector<std::size_t> columns{};  // Where its confidences are among the ensemble's.
  };

  std::vector<Part> parts_;
  int with_tables_ = 0;
  std::vector<std::string> names_;
  std::vector<float> column_weights_;  // Of the members that have each confidence.
  std::vector<float> part_scores_;
  std::vector<float> part_confidences_;
  std::vector<SiteCall> part_calls_;
};

}  // namespace sixma
