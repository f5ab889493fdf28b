#include <placard/files.h>
#include <placard/renderer.h>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const placard::Scene scene = placard::load_scene(argv[1]);
  placard::Image frame(scene.width, scene.height);
  placard::Renderer(scene).render(scene.cameras[0], frame.view());
  placard::save_image(frame, argv[2]);
}
