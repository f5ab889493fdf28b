#include <fmt/core.h>

#include "placard/error.h"
#include "placard/files.h"
#include "python/native/bindings.h"

namespace placard::python {

void check_buffer(std::string_view name, const py::array& array, const py::dtype& type, py::ssize_t channels,
                  bool written) {
  if (!array.dtype().equal(type) || array.ndim() != (channels > 1 ? 3 : 2) ||
      (channels > 1 && array.shape(2) != channels))
    refuse(name, fmt::format("must be a {} array of (height, width{}), not a {} array of {}",
                             std::string(py::str(type)), channels > 1 ? ", 4" : "",
                             std::string(py::str(array.dtype())), std::string(py::str(array.attr("shape")))));
  locating_errors([&] { check_image_size(array.shape(1), array.shape(0)); },
                  [&](const InputError& error) { return error.under(fmt::format("{}: ", name)); });
  const py::ssize_t pixel = channels * array.itemsize();
  if ((array.shape(1) > 1 && array.strides(1) != pixel) || (channels > 1 && array.strides(2) != 1) ||
      array.strides(0) % pixel != 0 || reinterpret_cast<std::uintptr_t>(array.data()) % array.itemsize() != 0)
    refuse(name, "a row's pixels must lie side by side; see numpy.ascontiguousarray");
  if (written && !array.writeable()) refuse(name, "is read-only");
}

py::array array_of(std::shared_ptr<const Image> image, bool writable) {
  using Owner = std::shared_ptr<const Image>;
  const Image& pixels = *image;
  const py::capsule owner(new Owner(std::move(image)), [](void* held) { delete static_cast<Owner*>(held); });
  py::array array(py::dtype::of<std::uint8_t>(), {pixels.height(), pixels.width(), 4}, pixels.pixels().data(),
                  owner);
  if (!writable) array.attr("flags").attr("writeable") = false;
  return array;
}

py::dtype instance_type() {
  py::dict fields;
  const auto add = [&](const char* name, const char* type, std::size_t offset) {
    fields[name] = py::make_tuple(type, offset);
  };
  add("position", "3f8", offsetof(Instance, position));
  add("yaw", "f4", offsetof(Instance, yaw));
  add("roll", "f4", offsetof(Instance, roll));
  add("scale_x", "f4", offsetof(Instance, scale_x));
  add("scale_y", "f4", offsetof(Instance, scale_y));
  add("image", "i4", offsetof(Instance, image));
  add("tint", "4u1", offsetof(Instance, tint));
  return py::dtype::from_args(fields);
}

std::span<const Instance> instances_of(const py::array& array) {
  if (!array.dtype().equal(instance_type()) || array.ndim() != 1 ||
      (array.flags() & py::array::c_style) == 0 ||
      reinterpret_cast<std::uintptr_t>(array.data()) % alignof(Instance) != 0)
    refuse("instances", "must be an array from placard.instances()");
  return {static_cast<const Instance*>(array.data()), static_cast<std::size_t>(array.size())};
}

void bind_arrays(py::module_& module) {
  module.def("instance_type", instance_type);
  module.def("load_image", [](const std::filesystem::path& path, bool intact) {
    auto image = [&] {
      const py::gil_scoped_release release;
      return std::make_shared<Image>(intact ? load_intact_image(path) : load_image(path));
    }();
    return array_of(std::move(image), true);
  });
  module.def("save_image", [](const py::array& picture, const std::filesystem::path& path) {
    const auto view = view_of<const Color>("picture", picture);
    const py::gil_scoped_release release;
    save_image(Image(view), path);
  });
  module.def("encode", [](const py::array& picture, std::optional<int> jpeg_quality) {
    const auto view = view_of<const Color>("picture", picture);
    return py::bytes([&] {
      const py::gil_scoped_release release;
      return jpeg_quality ? encode_jpeg(view, *jpeg_quality) : encode_png(view);
    }());
  });
}

}  // namespace placard::python
