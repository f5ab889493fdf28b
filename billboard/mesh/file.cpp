#include "billboard/io/bytes.h"
#include "billboard/mesh/formats.h"
#include "billboard/validate.h"

namespace placard {

TriangleMesh load_mesh(const std::filesystem::path& path, Notices* notices,
                       std::vector<std::filesystem::path>* sources) {
  io::MeshLog log{{}, {path}};
  TriangleMesh mesh = io::in_file(path, [&] {
    const std::string extension = io::extension_of(path);
    if (!io::is_mesh_extension(extension))
      throw InputError("a mesh's name must end in .gltf, .glb or .obj; export it as one of those");
    const std::string bytes = io::read_file(path, io::kMaxMeshBytes);
    io::check_not_lfs_pointer(bytes);
    const std::string_view content = io::without_byte_order_mark(bytes);
    TriangleMesh read =
        extension == ".obj" ? io::read_obj(path, content, log) : io::read_gltf(path, content, log);
    std::erase_if(read.parts, [](const MeshPart& part) { return part.indices.empty(); });
    billboard::validate(read);
    return read;
  });
  for (const std::string& notice : log.notices) {
    if (notices != nullptr) notices->push_back(fmt::format("{}: {}", path.string(), notice));
  }
  if (sources != nullptr) sources->insert(sources->end(), log.sources.begin(), log.sources.end());
  return mesh;
}

}  // namespace placard
