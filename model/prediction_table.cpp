#include "model/prediction_table.hpp"

#include "data/io/fields.hpp"
#include "data/io/text.hpp"

namespace sixma {

Predictions PredictionTable::score(Predictor& predictor, const WindowBatch& batch) const {
  const std::size_t count = batch.windows.size();
  Predictions predictions{std::vector<float>(count), std::vector<float>(count * confidence_names.size())};
  if (count > 0) predictor.score_into(batch.windows.span(), predictions.scores, predictions.confidences);
  return predictions;
}

std::string PredictionTable::header() const {
  std::string text = "id";
  for (const char* name : {"sequence", "score", "call"}) (text += separator) += name;
  for (const std::string& name : confidence_names) append_text_field(text += separator, name, separator);
  return text + '\n';
}

std::string PredictionTable::rows(const WindowBatch& batch, const Predictions& predictions) const {
  constexpr std::size_t kColumnBytes = 12;
  const std::size_t columns = 2 + confidence_names.size();
  std::string text;
  text.reserve(batch.all_ids.size() + batch.all_letters.size() + batch.size() * columns * kColumnBytes);
  auto score = predictions.scores.begin();
  auto confidence = predictions.confidences.begin();
  for (std::size_t i = 0; i < batch.size(); ++i) {
    append_text_field(text, batch.id(i), separator);
    text += separator;
    if (batch.usable[i] != 0) {
      text += batch.letters(i);
      append_score(text += separator, *score);
      (text += separator) += *score++ > kCallThreshold ? "positive" : "negative";
      for (std::size_t k = 0; k < confidence_names.size(); ++k)
        append_score(text += separator, *confidence++);
    } else {
      append_text_field(text, batch.letters(i), separator);  // It may start with the gap letter, a minus.
      for (std::size_t k = 0; k < columns; ++k) (text += separator) += "NA";
    }
    text += '\n';
  }
  return text;
}

}  // namespace sixma
