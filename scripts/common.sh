# shellcheck shell=bash
# What the scripts share. They run in the project's top folder.

build_packages=(g++ cmake ninja-build pkg-config libhwy-dev libstb-dev libisal-dev nlohmann-json3-dev libeigen3-dev libfmt-dev
  libcli11-dev libssl-dev libpugixml-dev libepoxy-dev libvulkan-dev glslang-tools libgtest-dev libgmock-dev libbenchmark-dev
  libyaml-cpp-dev libtiff-dev libtinygltf-dev libutf8proc-dev libcereal-dev libpixman-1-dev)
python_tools=$PWD/build/python-tools

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

# Installs those of the packages that are missing.
need() {
  local missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | head -n 1) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

need_drivers() {
  need libegl1 libegl-mesa0 libopengl0 libgl1 libgl1-mesa-dri libvulkan1 mesa-vulkan-drivers
  [[ -n ${PLACARD_CHROMIUM:-} ]] || [[ -n $(type -P chromium chromium-browser google-chrome) ]] || need chromium
}

# conda_environment FOLDER PACKAGE...
conda_environment() {
  [[ -n $(type -P micromamba) ]] || { echo "These tools come from conda-forge: install micromamba first." >&2 && exit 3; }
  micromamba create --quiet --yes --prefix "$1" --channel conda-forge "${@:2}" >&2
}

# python_environment FOLDER PACKAGE...
python_environment() { conda_environment "$1" python=3.11 "${@:2}"; }

need_python_tools() {
  [[ -x $python_tools/bin/mypy ]] ||
    python_environment "$python_tools" pip numpy=2 pybind11=3 scikit-build-core distributed pytest ruff=0.16 mypy=2
}

# Runs a command on conda-forge's Mesa. Debian 12's is too old to have a usual anisotropic filter.
with_new_mesa() {
  local mesa=$PWD/build/mesa
  [[ -d $mesa/lib ]] || conda_environment "$mesa" 'mesalib>=26'
  echo "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": \"$mesa/lib/libEGL_mesa.so.0\"}}" >"$mesa/egl.json"
  LD_PRELOAD=$mesa/lib/libstdc++.so.6 __EGL_VENDOR_LIBRARY_FILENAMES=$mesa/egl.json \
    VK_ICD_FILENAMES=$(echo "$mesa"/share/vulkan/icd.d/lvp_icd.*.json) "$@"
}

need_node() { command -v npm >/dev/null || need npm; }

# configure PRESET [OPTION...]
configure() {
  need "${build_packages[@]}"
  [[ $1 == release || $1 == debug ]] || need clang libclang-rt-dev llvm
  cmake --preset "$@" --log-level=WARNING >&2
}

configure_with_python() {
  need_python_tools
  configure "$1" -DPLACARD_PYTHON=ON -DPython_EXECUTABLE="$python_tools/bin/python" \
    -Dpybind11_DIR="$("$python_tools/bin/python" -m pybind11 --cmakedir)"
}

# build PRESET [TARGET...]
build() {
  configure "$1"
  cmake --build "build/$1" --parallel "$(nproc)" ${2:+--target "${@:2}"} >&2
}
