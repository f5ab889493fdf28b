#include "placard/error.h"
#include "python/native/bindings.h"

namespace placard::python {
namespace {

/// The types live as long as the process, since a translator cannot own anything.
py::handle input_error, machine_error, cancelled;

py::handle add_type(py::module_& module, const std::string& name, const py::tuple& bases,
                    const py::dict& defaults = {}) {
  const py::handle type =
      PyErr_NewException(("placard._native." + name).c_str(), bases.ptr(), defaults.ptr());
  module.attr(name.c_str()) = type;
  return type;
}

/// A file's name, or a word from a file, need not be UTF-8.
py::object text_of(const std::string& bytes) {
  return py::reinterpret_steal<py::object>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

void raise_as(py::handle type, const Error& error) {
  const py::object raised = type(text_of(error.what()));
  const auto& [file, line, column, key] = error.location();
  if (!file.empty()) raised.attr("file") = file;
  if (line > 0) raised.attr("line") = line;
  if (column > 0) raised.attr("column") = column;
  if (!key.empty()) raised.attr("key") = text_of(key);
  raised.attr("cause") = text_of(error.cause());
  PyErr_SetObject(type.ptr(), raised.ptr());
}

void translate(
    std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): pybind11's signature
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise_as(input_error, error);
  } catch (const MachineError& error) {
    raise_as(machine_error, error);
  } catch (const Cancelled& error) {
    raise_as(cancelled, error);
  }
}

}  // namespace

void bind_errors(py::module_& module) {
  py::dict defaults;
  for (const char* name : {"file", "line", "column", "key"}) defaults[name] = py::none();
  defaults["cause"] = "";
  const py::handle base = add_type(module, "Error", py::make_tuple(py::handle(PyExc_Exception)), defaults);
  input_error = add_type(module, "InputError", py::make_tuple(base, py::handle(PyExc_ValueError)));
  machine_error = add_type(module, "MachineError", py::make_tuple(base, py::handle(PyExc_OSError)));
  cancelled = add_type(module, "Cancelled", py::make_tuple(base));
  py::register_local_exception_translator(translate);
}

}  // namespace placard::python
