#include "engine/cuda/slab_map.hpp"

#include <doctest/doctest.h>

#include <set>

#include "kernels/cuda/fused/slab.hpp"
#include "tests/support/plain_cnn.hpp"

namespace sixma::gpu {

TEST_CASE("every parameter has a place of its own in the slabs") {
  Random random(1);
  const CnnLayout layout = random_layout(random);
  const std::vector<int> places = slab_places(layout);
  const std::set<int> distinct(places.begin(), places.end());
  CHECK(distinct.size() == 150089);
  CHECK(*distinct.begin() == 0);
  CHECK(*distinct.rbegin() < 4 * kSlab);
  const std::vector<float> parameters = random_parameters(layout, random);
  CHECK(from_slabs(layout, to_slabs(layout, parameters)) == parameters);
}

TEST_CASE("slabs are in chunks of eight outputs, with the first layer padded to 16 inputs") {
  Random random(1);
  const CnnLayout layout = random_layout(random);
  const std::vector<int> places = slab_places(layout);
  const BranchLayout& dpp = layout.branches[2];
  const auto in_slab = [&](std::size_t flat) { return places[flat] - 2 * 42504; };
  CHECK(in_slab(dpp.conv_offsets[0].weights + (4 * 9 + 8) * 128 + 21) == ((4 * 16 + 2) * 16 + 8) * 8 + 5);
  CHECK(in_slab(dpp.conv_offsets[1].weights + (2 * 128 + 100) * 64 + 9) ==
        10240 + ((2 * 8 + 1) * 128 + 100) * 8 + 1);
  CHECK(in_slab(dpp.conv_offsets[2].weights + (1 * 64 + 63) * 32 + 31) ==
        34816 + ((1 * 4 + 3) * 64 + 63) * 8 + 7);
  CHECK(in_slab(dpp.conv_offsets[0].bias) == 40960);
  CHECK(in_slab(dpp.conv_offsets[1].bias) == 41088);
  CHECK(in_slab(dpp.conv_offsets[2].bias) == 41152);
  CHECK(in_slab(dpp.dense.weights + 39 * 32 + 10) == 41184 + (1 * 41 + 39) * 8 + 2);
  CHECK(in_slab(dpp.dense.bias) == 42496);
  CHECK(in_slab(layout.coordinator.weights + 2) == 42497);
  CHECK(places[layout.coordinator.bias] == 42498);
}

}  // namespace sixma::gpu
