#include "billboard/formats/mesh/gltf_data.h"

#include "base/io/confinement.h"

#include <charconv>
#include <cstring>
#include <set>

#include "base/io/find_file.h"
#include "base/io/json_node.h"
#include "billboard/formats/image/image_file.h"

namespace placard::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxElements = 3 * kMaxTriangles;

std::string_view json_of(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return bytes;
  // After the magic word come the version, the file's length, and the first chunk's length and type.
  std::array<std::uint32_t, 5> header{};
  std::memcpy(header.data(), bytes.data(), std::min(bytes.size(), sizeof header));
  if (bytes.size() < std::max<std::size_t>(header[2], sizeof header + header[3]))
    throw InputError("is truncated");
  if (header[1] != 2) throw InputError("is not glTF 2.0; export it again as that");
  return bytes.substr(sizeof header, header[3]);
}

/// Refuses what tinygltf would pass over, or report only by its consequences.
void screen(const JsonNode& root) {
  if (!root["asset"]["version"].text().starts_with("2."))
    throw InputError("is not glTF 2.0; export it again as that");
  static const std::set<std::string_view> known{"KHR_texture_transform", "KHR_mesh_quantization",
                                                "KHR_lights_punctual", "EXT_mesh_gpu_instancing"};
  const auto required = root.find("extensionsRequired");
  for (std::size_t k = 0; required && k < required->size(); ++k) {
    const std::string& name = required->item(k).text();
    if (known.contains(name) || name.starts_with("KHR_materials_")) continue;
    const bool compresses = contains(name, "compression") || contains(name, "_texture_");
    required->refuse(fmt::format("{} is not supported; export the mesh again without {}", excerpt(name),
                                 compresses ? "compression, and with PNG or JPEG textures" : "it"));
  }
  const auto meshes = root.find("meshes");
  for (std::size_t k = 0; meshes && k < meshes->size(); ++k) {
    const JsonNode primitives = meshes->item(k)["primitives"];
    for (std::size_t n = 0; n < primitives.size(); ++n) {
      std::ignore = primitives.item(n)["attributes"];
      for (const char* key : {"indices", "material", "mode"}) {
        if (const auto index = primitives.item(n).find(key)) std::ignore = index->natural();
      }
    }
  }
}

std::string percent_decoded(std::string_view uri) {
  std::string name;
  for (std::size_t k = 0; k < uri.size(); ++k) {
    unsigned char code = 0;
    const bool is_escape = uri[k] == '%' && k + 2 < uri.size() &&
                           std::from_chars(&uri[k + 1], &uri[k + 1] + 2, code, 16).ptr == &uri[k + 1] + 2;
    name += is_escape ? static_cast<char>(code) : uri[k];
    k += is_escape ? 2 : 0;
  }
  return name;
}

/// Lists the URIs that name files, in the order in which tinygltf asks for them.
std::vector<std::string> file_uris(const JsonNode& root) {
  std::vector<std::string> uris;
  for (const char* key : {"buffers", "images"}) {
    const auto list = root.find(key);
    for (std::size_t k = 0; list && k < list->size(); ++k) {
      const auto uri = list->item(k).find("uri");
      if (uri && !uri->text().empty() && !tinygltf::IsDataURI(uri->text())) uris.push_back(uri->text());
    }
  }
  return uris;
}

/// Reads the files that a glTF file names. tinygltf's own way expands a name as a shell would, and it takes a
/// plus sign for a space.
struct Files {
  fs::path folder;
  std::vector<std::string> uris;
  std::size_t next_uri = 0;
  std::size_t bytes_read = 0;
  std::string last_error{};

  fs::path locate(const std::string& asked) {
    const auto spaced = [](const std::string& name) { return replaced(name, "+", " "); };
    const auto uri =
        std::find_if(uris.begin() + static_cast<std::ptrdiff_t>(next_uri), uris.end(),
                     [&](const std::string& text) { return spaced(percent_decoded(text)) == spaced(asked); });
    std::vector<std::string> names{asked};
    if (uri != uris.end()) {
      next_uri = uri - uris.begin() + 1;
      // Not every exporter escapes its names, and some do so as for a web form.
      names = {percent_decoded(*uri), *uri, asked};
    }
    for (const std::string& name : names) {
      if (auto path = find_referenced_file(folder, name)) return *path;
    }
    return folder / with_slashes(names[0]);
  }

  bool read(const std::string& name, std::vector<unsigned char>& out) try {
    const fs::path path = locate(name);
    const std::string bytes = in_file(path, [&] {
      std::string content = read_file(path, kMaxMeshBytes - bytes_read);
      check_not_lfs_pointer(content);
      return content;
    });
    bytes_read += bytes.size();

    out.assign(bytes.begin(), bytes.end());
    return true;
  } catch (const InputError& error) {
    last_error = without_controls(error.what());
    return false;
  }
};

template <class Callbacks = tinygltf::FsCallbacks>
Callbacks callbacks_for(Files& files) {
  Callbacks callbacks{};
  callbacks.user_data = &files;
  callbacks.FileExists = [](const std::string& /*name*/, void* /*files*/) { return true; };
  callbacks.ExpandFilePath = [](const std::string& name, void* /*files*/) { return name; };
  callbacks.ReadWholeFile = [](std::vector<unsigned char>* out, std::string* /*error*/,
                               const std::string& name,
                               void* self) { return static_cast<Files*>(self)->read(name, *out); };
  callbacks.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&, void*) {
    return false;
  };
  // tinygltf 2.8 and later also ask this.
  if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
    callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string* /*error*/, const std::string& /*name*/,
                                      void* /*files*/) {
      *size = 1;
      return true;
    };
  }
  return callbacks;
}

/// Images are decoded only when they are used. The bytes of one in a buffer view have not been checked yet.
bool keep_encoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                  int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*user*/) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

template <class T>
double component_at(const char* bytes, bool normalized) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return normalized && std::is_integral_v<T> ? std::max(1.0 * value / std::numeric_limits<T>::max(), -1.0)
                                             : value;
}

}  // namespace

GltfData::GltfData(const fs::path& path, std::string_view bytes) {
  const std::string_view text = json_of(bytes);
  // A material is the largest thing that tinygltf makes of an object.
  spend(2.0 * sizeof(tinygltf::Material) * static_cast<double>(std::count(text.begin(), text.end(), '{')),
        "its JSON");
  Files files{path.parent_path(), {}};
  {
    // glTF lets a later key stand for an earlier one.
    std::vector<std::string> repeated;
    const nlohmann::json json = parse_json(text, &repeated);
    screen(JsonNode(json));
    files.uris = file_uris(JsonNode(json));
  }
  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(callbacks_for(files));
  loader.SetImageLoader(keep_encoded, nullptr);
  std::string error;
  std::string warning;
  try {
    const bool loaded =
        bytes.starts_with("glTF")
            ? loader.LoadBinaryFromMemory(&model, &error, &warning,
                                          reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size())
            : loader.LoadASCIIFromString(&model, &error, &warning, bytes.data(), bytes.size(), "");
    if (loaded) return;
  } catch (const std::logic_error& failure) {
    error = failure.what();
  }
  if (error.starts_with("File read error")) throw InputError("a buffer is missing: " + files.last_error);
  throw InputError("is not valid glTF: " +
                   without_controls(error.substr(0, std::min<std::size_t>(error.find('\n'), 200))));
}

std::string_view GltfData::view_bytes(int view) const {
  const tinygltf::BufferView& range = item_of(model.bufferViews, view, "bufferViews");
  return in_item("bufferViews", view, [&] {
    const std::vector<unsigned char>& data = item_of(model.buffers, range.buffer, "buffers").data;
    if (range.byteOffset > data.size() || range.byteLength > data.size() - range.byteOffset)
      throw InputError(fmt::format("runs past the end of its buffer of {} bytes", data.size()));
    return std::string_view(reinterpret_cast<const char*>(data.data()) + range.byteOffset, range.byteLength);
  });
}

std::vector<double> GltfData::elements(int view, std::size_t offset, std::size_t count, int component_type,
                                       int components, bool normalized) const {
  static const std::map<int, double (*)(const char*, bool)> readers{
      {TINYGLTF_COMPONENT_TYPE_BYTE, component_at<std::int8_t>},
      {TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, component_at<std::uint8_t>},
      {TINYGLTF_COMPONENT_TYPE_SHORT, component_at<std::int16_t>},
      {TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, component_at<std::uint16_t>},
      {TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, component_at<std::uint32_t>},
      {TINYGLTF_COMPONENT_TYPE_FLOAT, component_at<float>}};
  const auto reader = readers.find(component_type);
  if (reader == readers.end())
    throw InputError(fmt::format("has the unknown component type {}", component_type));
  const std::string_view bytes = view_bytes(view);
  const std::size_t size = tinygltf::GetComponentSizeInBytes(component_type);
  const std::size_t stride = std::max(model.bufferViews[view].byteStride, size * components);
  if (count > bytes.size() || offset > bytes.size() ||
      (count > 0 && (count - 1) * stride + size * components > bytes.size() - offset))
    throw InputError(fmt::format("has {} elements, which run past the end of bufferViews[{}]", count, view));
  std::vector<double> values(count * components);
  for (std::size_t k = 0; k < count; ++k) {
    for (int n = 0; n < components; ++n)
      values[k * components + n] = reader->second(&bytes[offset + k * stride + n * size], normalized);
  }
  return values;
}

std::vector<double> GltfData::numbers(int accessor, std::size_t width, bool are_offsets) const {
  const tinygltf::Accessor& array = item_of(model.accessors, accessor, "accessors");
  return in_item("accessors", accessor, [&] {
    const int components = tinygltf::GetNumComponentsInType(array.type);
    // Only colours may be shorter than asked for, with 3 numbers in place of 4.
    if (std::cmp_not_equal(components, width) && (width != 4 || components != 3))
      throw InputError(fmt::format("has elements of {} numbers, where {} are needed", components, width));
    if (array.count > kMaxElements)
      throw InputError(fmt::format("has more than the limit of {} elements", kMaxElements));
    if (array.bufferView < 0 && !array.sparse.isSparse && !are_offsets)
      throw InputError("has no data; if the mesh is compressed, export it again without that");
    spend(3.0 * sizeof(double) * static_cast<double>(array.count * width), "its numbers");
    std::vector<double> values = array.bufferView < 0
                                     ? std::vector<double>(array.count * components)
                                     : elements(array.bufferView, array.byteOffset, array.count,
                                                array.componentType, components, array.normalized);
    if (const auto& sparse = array.sparse; sparse.isSparse) {
      const auto places = elements(sparse.indices.bufferView, sparse.indices.byteOffset, sparse.count,
                                   sparse.indices.componentType, 1, false);
      const auto changes = elements(sparse.values.bufferView, sparse.values.byteOffset, sparse.count,
                                    array.componentType, components, array.normalized);
      for (std::size_t k = 0; k < places.size(); ++k) {
        check_range("sparse.indices", places[k], 0, static_cast<double>(array.count) - 1);
        std::copy_n(&changes[k * components], components,
                    &values[static_cast<std::size_t>(places[k]) * components]);
      }
    }
    std::vector<double> filled(array.count * width, are_offsets ? 0 : 1);
    for (std::size_t k = 0; k < values.size(); ++k) {
      base::check_number("a value", values[k]);
      filled[k / components * width + k % components] = values[k];
    }
    return filled;
  });
}

std::shared_ptr<const Image> GltfData::image(int index) {
  const tinygltf::Image& source = item_of(model.images, index, "images");
  auto& image = images_[index];
  if (image) return image;
  return image = in_item("images", index, [&] {
           const std::string_view bytes =
               source.bufferView >= 0 ? view_bytes(source.bufferView)
                                      : std::string_view(reinterpret_cast<const char*>(source.image.data()),
                                                         source.image.size());
           if (bytes.empty())
             throw InputError(
                 fmt::format("the file {} is missing, empty or a Git LFS pointer; it belongs beside the mesh",
                             excerpt(source.uri)));
           return std::make_shared<const Image>(decode_image(bytes));
         });
}

}  // namespace placard::io
