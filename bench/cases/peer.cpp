// placard-peer SCENE PICTURE: the least that a program must do to draw a scene's first frame with OpenGL.

#include <iostream>

#include "placard/backend.h"
#include "placard/files.h"

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: placard-peer SCENE PICTURE");
  const placard::Scene scene = placard::load_scene(argv[1]);
  placard::save_image(placard::draw_on_backend({&scene, 1}, {}).pictures[0], argv[2]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "placard-peer: " << error.what() << "\n";
  return 1;
}
