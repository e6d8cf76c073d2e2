// A model with its history, as files hold it. docs/model-file.md has the format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/leaks/sketch.hpp"
#include "model/model.hpp"

namespace sixma {

inline constexpr int kModelFormat = 1;

// Windows that neither this model nor an ancestor was trained on. Empty if none were held out.
struct HeldOut {
  std::vector<float> scores{};
  std::vector<std::uint8_t> labels{};
  std::vector<std::uint32_t>
      rows{};  // Rising, in the data set that the card has the checksum of. Empty if unknown.
};

struct Card {
  // For people: the command, the data's counts and checksum, the version and the device. No dates, paths or
  // thread counts, so the same run gives the same bytes.
  Facts provenance{};
  HeldOut held_out{};
  Sketch sketch{};  // Of all that it and its ancestors were trained on.
};

struct StoredModel {
  ModelPointer model;
  Card card{};
};

std::string serialize(const StoredModel& stored);
// Takes a sixma model or the Keras file of i6mA-CNN.
StoredModel parse_model(std::string_view bytes);

// All of a model file or a checkpoint.
std::string read_stored_bytes(const std::string& path);

std::vector<std::string> bundled_model_names();
// A bundled model's name, or else a path.
StoredModel open_model(const std::string& name);

}  // namespace sixma
