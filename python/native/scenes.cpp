#include "placard/cutout.h"
#include "placard/documents.h"
#include "placard/error.h"
#include "python/native/bindings.h"
#include "python/native/pickles.h"

namespace placard::python {
namespace {

/// Instances stay in their arrays, so the dictionary must outlive the result.
Supplies supplies_of(const py::dict& objects) {
  Supplies supplies;
  for (const auto& [key, object] : objects) {
    Supplies::Item& item = supplies.items[key.cast<std::string>()];
    if (py::isinstance<Asset>(object)) {
      item = std::shared_ptr<const Asset>(object.cast<std::shared_ptr<Asset>>());
    } else if (const auto array = object.cast<py::array>(); array.ndim() == 1) {
      item = instances_of(array);
    } else {
      item = std::make_shared<const Image>(view_of<const Color>("picture", array));
    }
  }
  return supplies;
}

template <class T>
auto pickling() {
  return py::pickle([](const T& value) { return py::bytes(to_bytes(value)); },
                    [](const py::bytes& bytes) { return from_bytes<T>(bytes); });
}

void bind_asset(py::module_& module) {
  py::class_<Asset, std::shared_ptr<Asset>>(module, "Asset")
      .def_static("read",
                  [](const std::string& json, const py::dict& objects) {
                    Supplies supplies = supplies_of(objects);
                    const py::gil_scoped_release release;
                    AssetDocument document = parse_asset(json, std::move(supplies));
                    return MadeAsset(std::move(document.asset), document.notices, document.sources);
                  })
      .def(pickling<Asset>())
      .def(
          "save",
          [](const Asset& asset, const std::filesystem::path& path, const Paths& sources) {
            return save_asset(asset, path, sources);
          },
          WithoutGil())
      .def("texture",
           [](const Asset& asset, bool normals) {
             const auto& image = normals ? asset.normal_texture : asset.texture;
             return image ? std::optional(array_of(image, false)) : std::nullopt;
           })
      .def("mesh",
           [](const Asset& asset, std::size_t image) {
             if (image >= asset.images.size()) throw py::index_error("the asset has no such image");
             auto [vertices, indices] = asset.mesh_of(image);
             return std::pair(std::move(vertices), std::move(indices));
           })
      .def_property_readonly("area", mesh_area)
      .def_readonly("width", &Asset::width)
      .def_readonly("height", &Asset::height)
      .def_readonly("bottom", &Asset::bottom);
}

py::array instances_in(const SceneDocument& file, std::size_t layer) {
  check_range("layer", static_cast<double>(layer), 0, static_cast<double>(file.scene.layers.size()) - 1);
  const std::vector<Instance>& instances = file.scene.layers[layer].instances;
  py::array copy(instance_type(), {std::ssize(instances)}, instances.data());
  file.convert_handedness({static_cast<Instance*>(copy.mutable_data()), instances.size()});
  return copy;
}

}  // namespace

void bind_scenes(py::module_& module) {
  bind_asset(module);
  py::class_<SceneDocument, std::shared_ptr<SceneDocument>>(module, "Scene")
      .def(py::init([](const std::string& json, const py::dict& objects) {
        Supplies supplies = supplies_of(objects);
        const py::gil_scoped_release release;
        return parse_scene(json, std::move(supplies));
      }))
      .def_static(
          "load",
          [](const std::filesystem::path& path, const std::optional<std::filesystem::path>& folder,
             std::optional<std::uint64_t> bytes, std::optional<std::uint64_t> pixels) {
            return load_scene_document(path, {folder, bytes, pixels});
          },
          WithoutGil())
      .def(pickling<SceneDocument>())
      .def("instances", instances_in)
      .def("rows",
           [](const SceneDocument& file) {
             const std::vector<std::int32_t> rows = table_rows(file.scene);
             return py::array_t<std::int32_t>(std::ssize(rows), rows.data());
           })
      .def_readonly("notices", &SceneDocument::notices)
      .def_readonly("sources", &SceneDocument::sources)
      .def_property_readonly(
          "size", [](const SceneDocument& file) { return std::pair(file.scene.width, file.scene.height); })
      .def_property_readonly("frame_count",
                             [](const SceneDocument& file) { return file.scene.cameras.size(); })
      .def_property_readonly("layer_count",
                             [](const SceneDocument& file) { return file.scene.layers.size(); });
}

}  // namespace placard::python
