#include "engine/parameter_table.hpp"

#include <cmath>
#include <functional>
#include <numeric>

#include "engine/bounded_array.hpp"
#include "engine/random.hpp"

namespace sixma {

std::size_t ParameterTable::add(const std::string& name, TensorFile::Shape shape) {
  const std::size_t count = std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>());
  entries_.push_back({name, std::move(shape), size(), count});
  return entries_.back().offset;
}

LinearOffsets ParameterTable::add_linear(const std::string& name, const TensorFile::Shape& weight_shape) {
  return {add(name + ".weight", weight_shape), add(name + ".bias", {weight_shape.back()})};
}

std::vector<float> ParameterTable::initial_values(std::uint64_t seed) const {
  Random random(seed);
  std::vector<float> values(size());
  for (const Entry& entry : entries_) {
    if (entry.shape.size() < 2) continue;
    const std::size_t fan_in = entry.size / entry.shape.back();
    const std::size_t fan_out = entry.size / entry.shape[entry.shape.size() - 2];
    const float limit = std::sqrt(6.0F / static_cast<float>(fan_in + fan_out));
    for (float& value : std::span(values).subspan(entry.offset, entry.size))
      value = random.uniform(-limit, limit);
  }
  return values;
}

void ParameterTable::store(std::span<const float> values, TensorFile& file) const {
  for (const Entry& entry : entries_)
    file.set(entry.name, values.subspan(entry.offset, entry.size), entry.shape);
}

std::vector<float> ParameterTable::load(const TensorFile& file) const {
  std::vector<float> values;
  for (const Entry& entry : entries_) {
    const std::vector<float> array = get_within<float>(kLargestWeight, file, entry.name, entry.shape);
    values.insert(values.end(), array.begin(), array.end());
  }
  return values;
}

}  // namespace sixma
