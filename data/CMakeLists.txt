sixma_library(data USES kernels)
target_link_libraries(sixma_data PUBLIC fmt::fmt Threads::Threads PRIVATE PkgConfig::htslib)

file(GLOB models CONFIGURE_DEPENDS assets/*.safetensors)
sixma_embed(sixma_data data/bundled_models.hpp bundled_models ${models})
