sixma_library(engine USES kernels)
target_link_libraries(sixma_engine
  PUBLIC fmt::fmt
  PRIVATE OpenMP::OpenMP_CXX nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
