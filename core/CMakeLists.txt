racktwin_layer(core)
target_link_libraries(racktwin_core
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::YamlCpp date::date-tz Boost::headers ZLIB::ZLIB ${CSV_LIBRARY})
