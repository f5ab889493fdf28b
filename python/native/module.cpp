#include "python/native/bindings.h"

PYBIND11_MODULE(_native, module) {
  using namespace placard;
  module.attr("version") = PLACARD_VERSION;
  python::bind_errors(module);
  python::bind_arrays(module);
  python::bind_scenes(module);
  python::bind_renderer(module);
  python::bind_tools(module);
}
