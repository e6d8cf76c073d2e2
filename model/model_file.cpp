#include "model/model_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>

#include "data/bundled_models.hpp"
#include "model/architectures.hpp"
#include "model/cnn/keras_file.hpp"
#include "model/evaluation/metrics.hpp"

namespace sixma {
namespace {

constexpr std::uintmax_t kLargestFile = std::uintmax_t{2} << 30;

// Texts come back sorted by key, so a number keeps the lines in order.
std::string provenance_key(std::size_t line) { return fmt::format("provenance.{:02}", line); }

TensorFile store_card(const Card& card) {
  TensorFile file;
  for (std::size_t line = 0; const auto& [name, value] : card.provenance) {
    file.set_text(provenance_key(line++), fmt::format("{}: {}", name, value));
  }
  file.set<float>("held_out.scores", card.held_out.scores);
  file.set<std::uint8_t>("held_out.labels", card.held_out.labels);
  if (!card.held_out.rows.empty()) file.set<std::uint32_t>("held_out.rows", card.held_out.rows);
  const Metrics metrics = measure(card.held_out.scores, card.held_out.labels);
  for (const MetricField& field : kMetricFields) {
    if (const auto value = metrics.*field.value)
      file.set_text(fmt::format("held_out.{}", field.key), fmt::format("{:.6f}", *value));
  }
  file.set<std::uint8_t>("sketch", card.sketch.bytes());
  return file;
}

Card load_card(const TensorFile& file) {
  Card card{.sketch = Sketch::from_bytes(file.get<std::uint8_t>("sketch"))};
  while (file.has_text(provenance_key(card.provenance.size()))) {
    const std::string& line = file.text(provenance_key(card.provenance.size()));
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos) throw std::runtime_error("its provenance is damaged");
    card.provenance.emplace_back(line.substr(0, colon), line.substr(colon + 2));
  }
  card.held_out.scores = file.get<float>("held_out.scores");
  card.held_out.labels = file.get<std::uint8_t>("held_out.labels", {card.held_out.scores.size()});
  if (file.has("held_out.rows"))
    card.held_out.rows = file.get<std::uint32_t>("held_out.rows", {card.held_out.scores.size()});
  if (!std::ranges::is_sorted(card.held_out.rows) ||
      std::ranges::any_of(card.held_out.scores, [](float score) { return score < 0 || score > 1; }) ||
      std::ranges::any_of(card.held_out.labels, [](std::uint8_t label) { return label > 1; })) {
    throw std::runtime_error("its held-out scores are damaged");
  }
  return card;
}

}  // namespace

std::string serialize(const StoredModel& stored) {
  TensorFile file = store_model(*stored.model);
  file.set_text("format", "sixma");
  file.set_text("format_version", fmt::to_string(kModelFormat));
  file.nest("card.", store_card(stored.card));
  return file.serialize();
}

StoredModel parse_model(std::string_view bytes) {
  if (is_hdf5(bytes))
    return {load_keras_model(bytes),
            {.provenance = {{"source", "a Keras file"}}, .sketch = Sketch::unknown()}};
  if (bytes.starts_with("version https://git-lfs"))
    throw std::runtime_error("it is a Git LFS pointer; run git lfs pull");
  const TensorFile file = TensorFile::parse(bytes);
  if (!file.has_text("format") || file.text("format") != "sixma")
    throw std::runtime_error("it is a safetensors file of another program");
  if (const auto version = file.integer("format_version", 1, std::numeric_limits<int>::max());
      version > kModelFormat) {
    throw std::runtime_error(
        fmt::format("it has format {}, and this sixma reads up to {}; upgrade sixma", version, kModelFormat));
  }
  return {load_model(file), load_card(file.section("card."))};
}

std::vector<std::string> bundled_model_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : bundled_models()) names.emplace_back(file.name);
  return names;
}

std::string read_stored_bytes(const std::string& path) {
  if (!std::filesystem::is_regular_file(path)) throw std::runtime_error("there is no such file");
  const std::uintmax_t size = std::filesystem::file_size(path);
  if (size > kLargestFile) throw std::runtime_error("it is over the limit of 2 GiB");
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw std::runtime_error("it cannot be read");
  return bytes;
}

StoredModel open_model(const std::string& name) try {
  for (const EmbeddedFile& file : bundled_models()) {
    if (file.name == name) return parse_model(file.bytes);
  }
  if (!std::filesystem::is_regular_file(name)) {
    throw std::runtime_error(
        fmt::format("it is neither a file nor a bundled model ({})", fmt::join(bundled_model_names(), ", ")));
  }
  return parse_model(read_stored_bytes(name));
} catch (const std::runtime_error& error) {
  throw std::runtime_error(fmt::format("cannot use the model {}: {}", name, error.what()));
}

}  // namespace sixma
