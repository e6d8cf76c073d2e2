// Changed bytes seldom leave a safetensors file readable, so an input is taken as edits to a sound one.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sixma {

template <class Map>
auto any_entry(Map& map, FuzzedDataProvider& choices) {
  return std::next(map.begin(), choices.ConsumeIntegralInRange<std::size_t>(0, map.size() - 1));
}

// A file taken apart, which may hold what TensorFile would refuse.
class LooseFile {
 public:
  explicit LooseFile(std::string_view sound);

  // Makes a few edits: to texts, values, shapes and types, and at times to the header's own bytes.
  std::string damaged(FuzzedDataProvider& choices) const;

 private:
  struct Array {
    std::string type;
    std::vector<std::size_t> shape;
    std::string bytes;

    std::size_t width() const { return type == "U8" ? 1 : type.ends_with("32") ? 4 : 8; }
    void fit_shape();
    void edit(FuzzedDataProvider& choices);
    std::string any_value(FuzzedDataProvider& choices) const;
  };

  void edit(FuzzedDataProvider& choices);
  std::string header() const;

  std::map<std::string, std::string> texts_;
  std::map<std::string, Array> arrays_;
};

}  // namespace sixma
