#include "base/io/read_log.h"
#include "billboard/formats/scene/asset_file.h"
#include "billboard/formats/scene/instance_file.h"
#include "placard/cutout.h"
#include "python/native/bindings.h"
#include "python/native/pickles.h"

namespace placard::python {
namespace {

using io::SceneFile;

/// The dictionary must outlive the result.
io::Supplies supplies_of(const py::dict& objects) {
  io::Supplies supplies;
  for (const auto& [key, object] : objects) {
    io::Supplies::Item& item = supplies.items[key.cast<std::string>()];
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
                    io::AssetReader reader;
                    reader.supplies = supplies_of(objects);
                    const py::gil_scoped_release release;
                    Paths sources;
                    const io::ReadLog log(&sources);
                    const auto asset = reader.read(io::JsonNode(io::parse_json(json)), {});
                    return MadeAsset(*asset, reader.notices, sources);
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

py::array instances_in(const SceneFile& file, std::size_t layer) {
  base::check_range("layer", static_cast<double>(layer), 0,
                    static_cast<double>(file.scene.layers.size()) - 1);
  const std::vector<Instance>& instances = file.scene.layers[layer].instances;
  py::array copy(instance_type(), {std::ssize(instances)}, instances.data());
  if (file.left_handed)
    io::make_right_handed({static_cast<Instance*>(copy.mutable_data()), instances.size()});
  return copy;
}

}  // namespace

void bind_scenes(py::module_& module) {
  bind_asset(module);
  py::class_<SceneFile, std::shared_ptr<SceneFile>>(module, "Scene")
      .def(py::init([](const std::string& json, const py::dict& objects) {
        io::Supplies supplies = supplies_of(objects);
        const py::gil_scoped_release release;
        return io::read_scene(io::JsonNode(io::parse_json(json)), {}, std::move(supplies));
      }))
      .def_static(
          "load",
          [](const std::filesystem::path& path, const std::optional<std::filesystem::path>& folder,
             std::optional<std::uint64_t> bytes, std::optional<std::uint64_t> pixels) {
            return io::read_scene_file(path, {folder, bytes, pixels});
          },
          WithoutGil())
      .def(pickling<SceneFile>())
      .def("instances", instances_in)
      .def("rows",
           [](const SceneFile& file) {
             const std::vector<std::int32_t> rows = table_rows(file.scene);
             return py::array_t<std::int32_t>(std::ssize(rows), rows.data());
           })
      .def_readonly("notices", &SceneFile::notices)
      .def_readonly("sources", &SceneFile::sources)
      .def_property_readonly(
          "size", [](const SceneFile& file) { return std::pair(file.scene.width, file.scene.height); })
      .def_property_readonly("frame_count", [](const SceneFile& file) { return file.scene.cameras.size(); })
      .def_property_readonly("layer_count", [](const SceneFile& file) { return file.scene.layers.size(); });
}

}  // namespace placard::python
