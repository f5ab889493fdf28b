#include "placard/error.h"
#include "python/native/bindings.h"

PYBIND11_MODULE(_native, module) {
  namespace py = pybind11;
  using namespace placard;
  module.attr("version") = PLACARD_VERSION;
  py::register_exception<InputError>(module, "InputError", PyExc_ValueError);
  py::register_exception<MachineError>(module, "MachineError", PyExc_OSError);
  py::register_exception<Cancelled>(module, "Cancelled");
  python::bind_arrays(module);
  python::bind_scenes(module);
  python::bind_renderer(module);
  python::bind_tools(module);
}
