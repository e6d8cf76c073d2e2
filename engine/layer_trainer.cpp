#include "engine/layer_trainer.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "engine/chunks.hpp"
#include "engine/device_array.hpp"

namespace sixma {
namespace {

// Each part has its own gradient buffer, so more parts cost memory traffic.
constexpr int kMostParts = 16;

int part_size(const DeviceTraits& traits, int batch, int ranks) {
  if (traits.training_part == 0) return divide_up(batch, ranks);
  return std::min(batch, std::max(traits.training_part, divide_up(batch, kMostParts)));
}

// A batch is cut into parts whatever the number of threads, and their gradients are added in order. Each rank
// takes a run of the parts.
class LayerTrainer final : public Trainer {
 public:
  LayerTrainer(Backend& backend, ElementType type, const NetworkMaker& make_network,
               const TrainerSetup& setup)
      : backend_(backend),
        setup_(setup),
        part_size_(part_size(backend.traits(), setup.batch, setup.ranks().size())),
        first_part_(setup.ranks().share_start(divide_up(setup.batch, part_size_), setup.ranks().rank())),
        parts_(setup.ranks().share_size(divide_up(setup.batch, part_size_))),
        parameters_(backend, setup.host_parameters),
        means_(backend, parameters_.size()),
        variances_(backend, parameters_.size()),
        gradients_(backend, parts_ * parameters_.size()),
        total_(backend, setup.all_reduce != nullptr ? parameters_.size() : 0),
        logits_(backend, setup.batch),
        dlogits_(backend, setup.batch),
        losses_(backend, setup.batch),
        step_(backend, 1),
        lanes_(std::min(parts_, backend.workers())),
        replay_(backend.record([this] { run_step(); })) {
    if (setup.host_moments != nullptr) {
      means_.upload(setup.host_moments->means);
      variances_.upload(setup.host_moments->variances);
    }
    for (auto& network : lanes_)
      network = make_network({backend, type, part_size_, Passes::kForwardAndBackward, setup.keep});
  }

  void step(const Step& step) override {
    step_.upload({&step, 1});
    replay_();
    if (setup_.all_reduce == nullptr) return;
    setup_.all_reduce->sum(gradients_.data(), parts_, total_.size(), total_.data());
    update(total_.data(), 1);
  }

  double take_loss() override {
    std::vector<float> losses(losses_.size());
    setup_.ranks().sum_in_order(losses_.download(), losses);  // Other ranks' samples are 0 here.
    losses_.upload(std::vector<float>(losses.size()));
    return std::accumulate(losses.begin(), losses.end(), 0.0);
  }

  std::vector<float> parameters() override { return parameters_.download(); }
  Moments moments() override { return {means_.download(), variances_.download()}; }

  std::vector<float> gradients() override {
    std::vector<float> sums = gradients_.download();
    for (std::size_t i = parameters_.size(); i < sums.size(); ++i) sums[i % parameters_.size()] += sums[i];
    sums.resize(parameters_.size());
    return sums;
  }

 private:
  void run_step() {
    next_part_ = 0;
    backend_.for_each(lanes_.size(), [this](std::size_t lane, int) {
      lanes_[lane]->load(parameters_.data());
      for (int part = next_part_++; part < parts_; part = next_part_++) run_part(*lanes_[lane], part);
    });
    if (setup_.all_reduce == nullptr) update(gradients_.data(), parts_);
  }

  void update(const float* gradients, int parts) {
    backend_.adam({parameters_.data(), means_.data(), variances_.data(), gradients, parameters_.size(), parts,
                   step_.data()});
  }

  void run_part(Network& network, int part) {
    const int first = (first_part_ + part) * part_size_;
    const Batch batch{setup_.windows, std::min(part_size_, setup_.batch - first),
                      setup_.labels,  setup_.order,
                      step_.data(),   first};
    network.forward(batch, logits_.data() + first);
    backend_.cross_entropy(batch, logits_.data() + first, 1.0F / setup_.batch, losses_.data() + first,
                           dlogits_.data() + first);
    network.backward(batch.count, dlogits_.data() + first, gradients_.data() + part * parameters_.size());
  }

  Backend& backend_;
  TrainerSetup setup_;
  int part_size_;
  int first_part_;
  int parts_;
  DeviceArray<float> parameters_;
  DeviceArray<float> means_;
  DeviceArray<float> variances_;
  DeviceArray<float> gradients_;
  DeviceArray<float> total_;  // Of all ranks' gradients.
  DeviceArray<float> logits_;
  DeviceArray<float> dlogits_;
  DeviceArray<float> losses_;
  DeviceArray<Step> step_;
  std::vector<std::unique_ptr<Network>> lanes_;
  std::atomic<int> next_part_ = 0;
  std::function<void()> replay_;
};

}  // namespace

int batch_parts(const DeviceTraits& traits, int batch) {
  return divide_up(batch, part_size(traits, batch, 1));
}

std::unique_ptr<Trainer> make_layer_trainer(Backend& backend, ElementType type,
                                            const NetworkMaker& make_network, const TrainerSetup& setup) {
  return std::make_unique<LayerTrainer>(backend, type, make_network, setup);
}

}  // namespace sixma
