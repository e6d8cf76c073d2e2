#include "model/cnn/keras_file.hpp"

#include <fmt/format.h>
#include <hdf5.h>

#include <memory>
#include <stdexcept>

#include "model/cnn/cnn_model.hpp"

namespace sixma {
namespace {

class Handle {
 public:
  Handle(hid_t id, const std::string& problem) : id_(id) {
    if (id < 0) throw std::runtime_error(problem);
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

constexpr const char* kDamaged = "it is a truncated or damaged HDF5 file";
constexpr const char* kElsewhere = "it keeps weights in other files; save it whole with Keras";

// Follows no link to another file, which could be any on this machine.
Handle open_array(hid_t file, const std::string& path, const std::string& if_missing) {
  bool leaves_file = false;
  const auto refuse_link = [](const char*, const char*, const char*, const char*, unsigned*, hid_t,
                              void* flag) {
    *static_cast<bool*>(flag) = true;
    return herr_t{-1};
  };
  const Handle access(H5Pcreate(H5P_DATASET_ACCESS), kDamaged);
  H5Pset_elink_cb(access, refuse_link, &leaves_file);
  const hid_t array = H5Dopen2(file, path.c_str(), access);
  return {array, leaves_file ? kElsewhere : if_missing};
}

// Keras's layouts are ours.
void copy_array(hid_t file, const std::string& layer, const char* part, const ParameterTable::Entry& entry,
                TensorFile& to) {
  const std::string mismatch =
      fmt::format("it is not i6mA-CNN: layer {} is missing or has another shape", layer);
  const Handle array = open_array(file, fmt::format("model_weights/{0}/{0}/{1}:0", layer, part), mismatch);
  const Handle storage(H5Dget_create_plist(array), kDamaged);
  if (H5Pget_external_count(storage) != 0 || H5Pget_layout(storage) == H5D_VIRTUAL)
    throw std::runtime_error(kElsewhere);
  const Handle space(H5Dget_space(array), kDamaged);
  hsize_t sizes[H5S_MAX_RANK] = {};
  const int rank = H5Sget_simple_extent_dims(space, sizes, nullptr);
  if (rank < 0 || TensorFile::Shape(sizes, sizes + rank) != entry.shape) throw std::runtime_error(mismatch);
  std::vector<float> values(entry.size);
  if (H5Dread(array, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) < 0)
    throw std::runtime_error(kDamaged);
  to.set<float>(entry.name, values, entry.shape);
}

}  // namespace

bool is_hdf5(std::string_view bytes) { return bytes.starts_with("\x89HDF\r\n\x1a\n"); }

ModelPointer load_keras_model(std::string_view bytes) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Handle access(H5Pcreate(H5P_FILE_ACCESS), kDamaged);
  H5Pset_fapl_core(access, bytes.size(), false);
  H5Pset_file_image(access, const_cast<char*>(bytes.data()), bytes.size());  // HDF5 copies it.
  // An image needs a name that no file has.
  const Handle file(H5Fopen("/dev/null/model", H5F_ACC_RDONLY, access), kDamaged);

  std::vector<std::string> layers;
  for (int branch = 1; branch <= 4; ++branch) {
    for (const char* layer : {"C1", "C2", "C3", "S1"}) layers.push_back(fmt::format("B{}{}", branch, layer));
  }
  layers.emplace_back("final_output");

  const CnnModel published({});
  const auto& entries = published.parameter_table().entries();
  TensorFile arrays;
  for (std::size_t i = 0; i < entries.size(); ++i)
    copy_array(file, layers.at(i / 2), i % 2 == 0 ? "kernel" : "bias", entries[i], arrays);
  return published.with_weights({published.parameter_table().load(arrays)});
}

}  // namespace sixma
