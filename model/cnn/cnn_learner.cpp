#include "model/cnn/cnn_learner.hpp"

#include <fmt/format.h>

#include "model/cnn/cnn_model.hpp"
#include "model/training/neural_learner.hpp"
#include "model/usage_error.hpp"

namespace sixma {

CnnDesign chosen_design(CnnDesign base, const NetworkOptions& options) {
  if (!options.branches.empty()) base.branches = parse_branches(options.branches);
  if (options.properties) base.properties = *options.properties;
  return base;
}

void require_same_design(const CnnDesign& design, const NetworkOptions& options) {
  if (chosen_design(design, options) != design) {
    throw UsageError(
        "--init keeps its model's branches and properties; leave out --branches and --properties");
  }
}

std::unique_ptr<Learner> make_cnn_learner(const TrainingOptions& options, const Dataset& data,
                                          const Compute& compute) {
  const NetworkOptions& network = options.network;
  auto start = network.init ? std::dynamic_pointer_cast<const CnnModel>(network.init)
                            : std::make_shared<const CnnModel>(chosen_design({data.shape}, network));
  if (!start)
    throw UsageError(fmt::format(
        "--init needs a cnn model, or an attention model with --arch attention, and this one is or holds {}",
        network.init->architecture()));
  require_same_design(start->design(), network);
  // A scorer that cannot run is refused now, and not after training.
  if (compute.scorer == Scorer::kFused)
    start->with_weights({start->initial_values(1)})->predictor(compute, 0);
  return std::make_unique<NeuralLearner>(std::move(start), network, data, compute);
}

}  // namespace sixma
