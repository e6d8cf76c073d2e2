#pragma once

#include <functional>
#include <memory>

#include "engine/network.hpp"
#include "engine/trainer.hpp"

namespace sixma {

using NetworkMaker = std::function<std::unique_ptr<Network>(const LayerSetup&)>;

// How many parts a batch is cut into. That many threads or ranks can share a step without changing its
// result.
int batch_parts(const DeviceTraits& traits, int batch);

// Trains any network, layer by layer, on any back end.
std::unique_ptr<Trainer> make_layer_trainer(Backend& backend, ElementType type,
                                            const NetworkMaker& make_network, const TrainerSetup& setup);

}  // namespace sixma
