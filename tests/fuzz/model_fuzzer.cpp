// Model files of each architecture, through to their card and their scores.
#include "apps/report/model_card.hpp"
#include "engine/devices.hpp"
#include "model/scan/threshold.hpp"
#include "tests/fuzz/damage.hpp"
#include "tests/fuzz/harness.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/planted.hpp"

namespace sixma {
namespace {

std::vector<LooseFile> sound_models() {
  std::vector<LooseFile> files;
  for (const std::string name : {"markov", "i6ma-pred", "ricepred", "ensemble", "cnn"})
    files.emplace_back(read_stored_bytes(fixture("format1/" + name + ".safetensors")));
  files.emplace_back(serialize({open_model("rice-attention").model}));  // Its card is large.
  TensorFile widest = TensorFile::parse(read_stored_bytes(fixture("format1/i6ma-pred.safetensors")));
  widest.set_text("features.descriptors",
                  "EIIP ANF BINARY DNC NCP PseEIIP TNC KMER ENAC NAC CKSNAP RCKMER dimer dpp");
  files.emplace_back(widest.serialize());
  return files;
}

void use(const StoredModel& stored) {
  require(card_text(stored).find('\x1b') == std::string::npos, "a card cannot drive the terminal");
  accepts([&] {
    require(threshold_for_false_positives(stored.card.held_out, 0.1) >= 0, "a threshold is a score");
  });
  const Dataset data = planted_data(2, 1, stored.model->shape());
  require(stored.card.sketch.seen(data.windows).size() == data.size(), "the sketch answers for each window");

  Progress silent;
  const auto predictor = stored.model->predictor({cpu_backend(), silent}, data.size());
  std::vector<float> scores(data.size());
  std::vector<float> confidences(data.size() * predictor->confidence_names().size());
  predictor->score_into(data.windows.span(), scores, confidences);
  require_shares(scores);
  require_shares(confidences);
}

}  // namespace

void fuzz(std::string_view bytes) {
  static const std::vector<LooseFile> models = sound_models();
  FuzzedDataProvider choices(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  const std::string file = any_entry(models, choices)->damaged(choices);
  StoredModel stored;
  if (accepts([&] { stored = parse_model(file); })) use(stored);
}

}  // namespace sixma
