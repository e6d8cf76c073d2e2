#include <doctest/doctest.h>
#include <hdf5.h>

#include <functional>

#include "model/model_file.hpp"
#include "tests/support/program.hpp"
#include "tests/support/sequences.hpp"

namespace sixma {
namespace {

constexpr const char* kFirstArray = "model_weights/B1C1/B1C1/kernel:0";
constexpr hsize_t kSizes[] = {5, 4, 128};

struct KerasFile {
  ~KerasFile() {
    for (const hid_t id : {space, parents, storage}) H5Idec_ref(id);
  }

  void add_array(hid_t file) const {
    H5Dclose(H5Dcreate2(file, kFirstArray, H5T_NATIVE_FLOAT, space, parents, storage, H5P_DEFAULT));
  }

  std::string error_with(const std::string& name, const std::function<void(hid_t)>& fill) const {
    H5Pset_create_intermediate_group(parents, 1);
    const hid_t file = H5Fcreate(folder.path(name).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    fill(file);
    H5Fclose(file);
    return error_of([&] { open_model(folder.path(name)); });
  }

  TempDir folder;
  hid_t space = H5Screate_simple(3, kSizes, nullptr);
  hid_t parents = H5Pcreate(H5P_LINK_CREATE);
  hid_t storage = H5Pcreate(H5P_DATASET_CREATE);
};

TEST_CASE_FIXTURE(KerasFile, "a Keras file cannot take its weights from the user's other files") {
  const std::string other = folder.path("other.h5");
  std::function<void(hid_t)> fill = [&](hid_t file) { add_array(file); };
  REQUIRE(contains(error_with("other.h5", fill), "layer B1C1 is missing"));  // Its bias.
  SUBCASE("as external storage") { H5Pset_external(storage, other.c_str(), 0, H5F_UNLIMITED); }
  SUBCASE("as a virtual array") { H5Pset_virtual(storage, space, other.c_str(), kFirstArray, space); }
  SUBCASE("by a link") {
    fill = [&](hid_t file) {
      H5Lcreate_external(other.c_str(), kFirstArray, file, kFirstArray, parents, H5P_DEFAULT);
    };
  }
  CHECK(contains(error_with("model.h5", fill), "keeps weights in other files"));
}

}  // namespace
}  // namespace sixma
