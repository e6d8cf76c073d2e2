sixma_library(model USES kernels engine data)
target_link_libraries(sixma_model PRIVATE HDF5::HDF5 nlohmann_json::nlohmann_json)
target_link_libraries(sixma_model PRIVATE LIBSVM::LIBSVM PkgConfig::xgboost)
