#pragma once

#include <span>
#include <vector>

#include "model/model.hpp"

namespace sixma {

inline constexpr const char* kEnsembleArchitecture = "ensemble";
inline constexpr int kMostMembers = 100;

struct Member {
  ModelPointer model;
  double weight = 1;
};

// The weighted mean of the scores of models of any kind. A confidence is the mean over the members that have
// it.
class Ensemble final : public Model {
 public:
  // Weights are scaled to add up to 1. A member that is an ensemble is replaced by its own members.
  explicit Ensemble(std::span<const Member> members);

  static ModelPointer load(const TensorFile& file, WindowShape shape);

  std::span<const Member> members() const { return members_; }

  std::string architecture() const override { return kEnsembleArchitecture; }
  WindowShape shape() const override { return members_.front().model->shape(); }
  Facts describe() const override;
  TensorFile store() const override;
  std::unique_ptr<Predictor> predictor(const Compute& compute, std::size_t job_windows) const override;

 private:
  std::vector<Member> members_;
};

}  // namespace sixma
