#include "model/ensemble/ensemble.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "model/architectures.hpp"
#include "model/ensemble/ensemble_predictor.hpp"

namespace sixma {
namespace {

// A float must hold each weight without rounding it to 0.
constexpr double kLeastWeight = 1e-30;

std::string member_prefix(std::size_t index) { return fmt::format("member{}.", index + 1); }

}  // namespace

Ensemble::Ensemble(std::span<const Member> members) {
  double total = 0;
  for (const Member& member : members) {
    total += member.weight;
    if (const auto* inner = dynamic_cast<const Ensemble*>(member.model.get()))
      for (const Member& part : inner->members_)
        members_.push_back({part.model, part.weight * member.weight});
    else
      members_.push_back(member);
  }
  if (members_.empty() || members_.size() > kMostMembers)
    throw std::runtime_error(
        fmt::format("an ensemble has 1 to {} members, not {}", kMostMembers, members_.size()));
  for (Member& member : members_) {
    // Weights that were stored come back exactly.
    if (std::abs(total - 1) > 1e-12) member.weight /= total;
    if (total <= 0 || !std::isfinite(member.weight) || member.weight < kLeastWeight)
      throw std::runtime_error("the weights of an ensemble must be positive");
    if (member.model->shape() != Ensemble::shape())
      throw std::runtime_error("the members of an ensemble must have one window length and centre base");
  }
}

ModelPointer Ensemble::load(const TensorFile& file, WindowShape shape) {
  const std::vector<double> weights = file.get<double>("weights");
  if (weights.size() > kMostMembers)
    throw std::runtime_error(fmt::format("it has over {} members", kMostMembers));
  std::vector<Member> members;
  for (const double weight : weights) {
    const TensorFile member = file.section(member_prefix(members.size()));
    if (member.text("architecture") == kEnsembleArchitecture)
      throw std::runtime_error("it has an ensemble inside an ensemble");
    members.push_back({load_model(member), weight});
    if (members.back().model->shape() != shape) throw std::runtime_error("a member is for another window");
  }
  return std::make_shared<Ensemble>(members);
}

TensorFile Ensemble::store() const {
  TensorFile file;
  std::vector<double> weights;
  for (const Member& member : members_) {
    file.nest(member_prefix(weights.size()), store_model(*member.model));
    weights.push_back(member.weight);
  }
  file.set<double>("weights", weights);
  return file;
}

Facts Ensemble::describe() const {
  Facts facts;
  for (const auto& [model, weight] : members_) {
    std::string text = fmt::format("{}, weight {:.3f}", model->architecture(), weight);
    if (const Facts own = model->describe(); !own.empty())
      text += fmt::format("; {}: {}", own[0].first, own[0].second);
    facts.emplace_back(fmt::format("member {}", facts.size() + 1), text);
  }
  return facts;
}

std::unique_ptr<Predictor> Ensemble::predictor(const Compute& compute, std::size_t job_windows) const {
  return std::make_unique<EnsemblePredictor>(members_, compute, job_windows);
}

}  // namespace sixma
