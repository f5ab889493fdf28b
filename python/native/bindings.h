#pragma once

#include <pybind11/numpy.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "placard/scene.h"

namespace placard::python {

namespace py = pybind11;

using WithoutGil = py::call_guard<py::gil_scoped_release>;

using Paths = std::vector<std::filesystem::path>;

/// An asset, what there is to say about it, and the files that it was made from.
using MadeAsset = std::tuple<Asset, std::vector<std::string>, Paths>;

void bind_errors(py::module_& module);
void bind_arrays(py::module_& module);
void bind_scenes(py::module_& module);
void bind_renderer(py::module_& module);
void bind_tools(py::module_& module);

/// Refuses an array that is not rows of adjacent pixels of this type.
void check_buffer(std::string_view name, const py::array& array, const py::dtype& type, py::ssize_t channels,
                  bool written);

/// Returns a view of the array's own memory, with no copy.
template <class T>
PixelView<T> view_of(std::string_view name, const std::optional<py::array>& array) {
  if (!array) return {};
  constexpr bool kColor = std::is_same_v<const T, const Color>;
  using Element = std::conditional_t<kColor, std::uint8_t, std::remove_const_t<T>>;
  check_buffer(name, *array, py::dtype::of<Element>(), kColor ? 4 : 1, !std::is_const_v<T>);
  return {static_cast<T*>(const_cast<void*>(array->data())), static_cast<int>(array->shape(1)),
          static_cast<int>(array->shape(0)),
          array->shape(0) > 1 ? array->strides(0) / py::ssize_t{sizeof(T)} : array->shape(1)};
}

/// It shares the image's memory, and keeps it alive.
py::array array_of(std::shared_ptr<const Image> image, bool writable);

py::dtype instance_type();
/// Returns a view of the array's own memory, with no copy.
std::span<const Instance> instances_of(const py::array& array);

}  // namespace placard::python
