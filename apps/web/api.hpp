// The answers of the JSON API, apart from HTTP. docs/web.md describes them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "apps/web/limits.hpp"
#include "apps/web/served_model.hpp"

namespace sixma {

struct Question {
  ServedModel& model;
  Admission& admission;
  std::string text{};
  std::optional<char> separator{};  // Of a table; empty for JSON.
  std::optional<float> threshold{};
};

// Each throws Refusal, or std::runtime_error for bad input.
std::string answer_predict(const Question& question);
std::string answer_scan(const Question& question);
// One of those two, by the lengths of the sequences.
std::string answer_score(const Question& question);
std::string answer_explain(const Question& question);

std::string models_json(std::span<const ServedModel> models, const Limits& limits);
std::string error_json(std::string_view message);

}  // namespace sixma
