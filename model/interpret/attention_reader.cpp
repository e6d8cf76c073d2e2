#include "model/interpret/attention_reader.hpp"

#include <fmt/format.h>

#include "model/attention/attention_predictor.hpp"
#include "model/ensemble/ensemble.hpp"

namespace sixma {
namespace {

// Calls visit(model, number, weight); a model that is no ensemble is its own member 1.
void for_each_attending(const Model& model, const auto& visit) {
  if (const auto* single = dynamic_cast<const AttentionModel*>(&model)) visit(*single, 1, 1.0);
  const auto* ensemble = dynamic_cast<const Ensemble*>(&model);
  if (ensemble == nullptr) return;
  for (int number = 1; const Member& member : ensemble->members()) {
    if (const auto* one = dynamic_cast<const AttentionModel*>(member.model.get()))
      visit(*one, number, member.weight);
    ++number;
  }
}

}  // namespace

bool has_attention(const Model& model) {
  bool found = false;
  for_each_attending(model, [&](const AttentionModel&, int, double) { found = true; });
  return found;
}

AttentionReader::AttentionReader(const Model& model, const Compute& compute) {
  for_each_attending(model, [&](const AttentionModel& member, int number, double weight) {
    if (const std::optional<Focus>& focus = member.focus(); focus && focus->collapsed()) {
      compute.progress.warn(fmt::format("the attention of {} is not used, as it {}",
                                        &member == &model ? "the model" : fmt::format("member {}", number),
                                        focus->describe()));
    } else {
      sources_.push_back({std::make_unique<AttentionPredictor>(member, compute), number, weight});
    }
  });
}

AttentionReader::~AttentionReader() = default;

AttentionReader::Reading AttentionReader::read(WindowSpan windows) {
  double total = 0;
  for (const Source& source : sources_) total += source.weight;
  Reading reading;
  for (const Source& source : sources_) {
    const std::vector<float>& weights = reading.members.emplace_back(source.predictor->attention(windows));
    const auto share = static_cast<float>(source.weight / total);
    reading.mean.resize(weights.size());
    for (std::size_t i = 0; i < weights.size(); ++i) reading.mean[i] += share * weights[i];
  }
  return reading;
}

}  // namespace sixma
