#include "engine/tensor_file.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "engine/random.hpp"
#include "tests/support/program.hpp"
#include "tests/support/sequences.hpp"

namespace sixma {
namespace {

TensorFile sample_file() {
  TensorFile file;
  file.set<float>("matrix", std::vector<float>{1, 2, 3, 4, 5, 6}, {2, 3});
  file.set<std::uint8_t>("bytes", std::vector<std::uint8_t>{7, 8, 9});
  file.set<double>("empty", {});
  file.set_text("note", "two \"words\"\n");
  return file;
}

std::string with_header(const std::string& header, std::size_t data_bytes) {
  const std::uint64_t size = header.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof size) + header +
         std::string(data_bytes, '\0');
}

TEST_CASE("a tensor file gives back what was put in, also when nested") {
  TensorFile outer;
  outer.nest("a.", sample_file());
  outer.set_text("b.note", "other");
  const TensorFile file = TensorFile::parse(outer.serialize()).section("a.");
  CHECK(file.get<float>("matrix", {2, 3}) == std::vector<float>{1, 2, 3, 4, 5, 6});
  CHECK(file.get<std::uint8_t>("bytes") == std::vector<std::uint8_t>{7, 8, 9});
  CHECK(file.serialize() == sample_file().serialize());
  CHECK_THROWS(file.get<float>("matrix", {3, 2}));
  CHECK_THROWS(file.get<double>("matrix", {2, 3}));
  CHECK_THROWS(file.integer("note", 0, 9));
}

TEST_CASE("values that are not finite are refused") {
  TensorFile file;
  file.set<float>("x", std::vector<float>{1, NAN});
  CHECK(contains(error_of([&] { file.get<float>("x"); }), "not finite"));
}

TEST_CASE("a tensor file cut anywhere is refused") {
  const std::string bytes = sample_file().serialize();
  for (std::size_t size = 0; size < bytes.size(); ++size)
    CHECK_THROWS_AS(TensorFile::parse(bytes.substr(0, size)), std::runtime_error);
}

TEST_CASE("a header that lies about sizes is refused") {
  const auto one_array = [](const std::string& shape, const std::string& offsets) {
    return R"({"dtype":"F32","shape":)" + shape + R"(,"data_offsets":)" + offsets + "}";
  };
  CHECK_NOTHROW(TensorFile::parse(with_header(R"({"x":)" + one_array("[2]", "[0,8]") + "}", 8)));
  for (const std::string& entries :
       {one_array("[3]", "[0,8]"), one_array("[4611686018427387906]", "[0,8]"), one_array("[-2]", "[0,8]"),
        one_array("[2.5]", "[0,8]"), one_array("[2]", "[1e308,8]"), one_array("[2]", "[8,0]"),
        one_array("[1000000000000]", "[0,4000000000000]"),
        one_array("[2]", "[0,8]") + R"(,"y":)" + one_array("[2]", "[0,8]"), std::string(100'000, '[')}) {
    CAPTURE(entries.substr(0, 80));
    CHECK_THROWS_AS(TensorFile::parse(with_header(R"({"x":)" + entries + "}", 8)), std::runtime_error);
  }
}

TEST_CASE("a tensor file with random damage is refused, or holds no more than it has") {
  Random random(1);
  int refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string bytes = sample_file().serialize();
    bytes[random.below(bytes.size())] = static_cast<char>(random.below(128));
    try {
      const std::size_t held = TensorFile::parse(bytes).serialize().size();
      CHECK(held <= bytes.size() + 64);
    } catch (const std::runtime_error&) {
      ++refused;
    }
  }
  CHECK(refused > 500);
}

}  // namespace
}  // namespace sixma
