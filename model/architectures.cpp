#include "model/architectures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "model/attention/attention_learner.hpp"
#include "model/attention/attention_model.hpp"
#include "model/classical/markov.hpp"
#include "model/classical/pipeline_learner.hpp"
#include "model/classical/pipeline_model.hpp"
#include "model/cnn/cnn_learner.hpp"
#include "model/cnn/cnn_model.hpp"
#include "model/dataset/sampling.hpp"
#include "model/ensemble/ensemble.hpp"
#include "model/ensemble/ensemble_learners.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

struct Architecture {
  std::string_view name;
  ModelPointer (*load)(const TensorFile&, WindowShape);
  // Null for a model that is only put together from others.
  std::unique_ptr<Learner> (*make_learner)(const TrainingOptions&, const Dataset&, const Compute&);
};

constexpr std::array kArchitectures{
    Architecture{"cnn", CnnModel::load, make_cnn_learner},
    Architecture{"ricepred", load_pipeline_model, make_pipeline_learner},
    Architecture{"markov", load_markov_model, make_markov_learner},
    Architecture{"i6ma-pred", load_pipeline_model, make_pipeline_learner},
    Architecture{"attention", AttentionModel::load, make_attention_learner},
    Architecture{kEnsembleArchitecture, Ensemble::load, nullptr},
};

const Architecture* find_architecture(std::string_view name) {
  const auto* found = std::ranges::find(kArchitectures, name, &Architecture::name);
  return found == kArchitectures.end() ? nullptr : found;
}

// These only warn, as one command line is often swept over --arch or --branches.
void warn_of_idle_options(const TrainingOptions& options, Progress& progress) {
  const NetworkOptions& network = options.network;
  if (network.properties && !network.branches.empty() &&
      std::ranges::count(parse_branches(network.branches), BranchKind::kDpp) == 0)
    progress.warn("--properties changes no score, as --branches leaves out dpp");
  if (options.seeds > 1 && is_classical(options.architecture) && !options.classical.grid)
    progress.warn(fmt::format("--ensemble gains nothing, as every seed of --arch {} gives the same model",
                              options.architecture));
}

}  // namespace

std::vector<std::string> architecture_names() {
  std::vector<std::string> names;
  for (const Architecture& architecture : kArchitectures) {
    if (architecture.make_learner != nullptr) names.emplace_back(architecture.name);
  }
  return names;
}

std::unique_ptr<Learner> make_learner(const TrainingOptions& options, const Dataset& data,
                                      const Compute& compute) {
  const Architecture* architecture = find_architecture(options.architecture);
  if (architecture == nullptr || architecture->make_learner == nullptr) {
    throw UsageError(fmt::format("--arch must be one of {}", fmt::join(architecture_names(), ", ")));
  }
  options.classical.check(options.architecture);
  if (is_classical(options.architecture) && options.network.any_set()) {
    throw UsageError(
        fmt::format("--init, --epochs and the other options for networks do not apply to --arch {}",
                    options.architecture));
  }
  if (options.network.init && options.network.init->shape() != data.shape) {
    throw UsageError("the model of --init is for windows of another length or centre base");
  }
  warn_of_idle_options(options, compute.progress);
  auto learner = make_ensemble_learner(options, data, compute, [&](const TrainingOptions& member) {
    return architecture->make_learner(member, data, compute);
  });
  return options.ratio ? with_ratio(std::move(learner), data, *options.ratio) : std::move(learner);
}

TensorFile store_model(const Model& model) {
  TensorFile file = model.store();
  file.set_text("architecture", model.architecture());
  file.set_text("window_length", fmt::to_string(model.shape().length));
  file.set_text("centre", std::string(1, model.shape().centre));
  return file;
}

ModelPointer load_model(const TensorFile& file) {
  const std::string& name = file.text("architecture");
  const Architecture* architecture = find_architecture(name);
  if (architecture == nullptr)
    throw std::runtime_error(fmt::format("its architecture '{:.40}' needs a newer sixma", name));
  const auto length = static_cast<int>(file.integer("window_length", kShortestWindow, kLongestWindow));
  const std::string& centre = file.text("centre");
  if (length % 2 == 0 || centre.size() != 1 ||
      std::string_view(kBaseLetters).find(centre) == std::string_view::npos) {
    throw std::runtime_error("its window has no centre base");
  }
  return architecture->load(file, {length, centre.front()});
}

}  // namespace sixma
