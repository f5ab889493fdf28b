#include "base/io/bytes.h"
#include "base/io/read_log.h"
#include "base/io/signatures.h"
#include "billboard/formats/mesh/readers.h"
#include "billboard/scene/validate.h"

namespace placard {

TriangleMesh load_mesh(const std::filesystem::path& path, Notices* notices,
                       std::vector<std::filesystem::path>* sources) {
  const io::ReadLog log(sources);
  Notices remarks;
  TriangleMesh mesh = in_file(path, [&] {
    const std::string extension = io::extension_of(path);
    if (!io::is_mesh_extension(extension)) {
      constexpr std::string_view kAdvice =
          "a mesh's name must end in .gltf, .glb or .obj, so export it as one of those";
      std::string start(1024, '\0');
      start.resize(io::read_some(io::open_to_read(path).get(), start));
      io::refuse_by_format(start, kAdvice);
      throw InputError(
          fmt::format("{} files are not read; {}", io::upper_case(printable(extension)), kAdvice));
    }
    const std::string bytes = io::read_file(path, io::kMaxMeshBytes);
    io::check_not_lfs_pointer(bytes);
    const std::string_view content = io::without_byte_order_mark(bytes);
    TriangleMesh read =
        extension == ".obj" ? io::read_obj(path, content, remarks) : io::read_gltf(path, content, remarks);
    std::erase_if(read.parts, [](const MeshPart& part) { return part.indices.empty(); });
    billboard::validate(read);
    return read;
  });
  for (const std::string& remark : remarks) {
    if (notices != nullptr) notices->push_back(fmt::format("{}: {}", path.string(), remark));
  }
  return mesh;
}

}  // namespace placard
