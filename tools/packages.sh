# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash disable=SC2034
# The Debian packages that ./run needs, and their installation.

build_packages=(gcc libc6-dev meson ninja-build pkg-config libgstreamer1.0-dev
  libgstreamer-plugins-base1.0-dev gstreamer1.0-tools gstreamer1.0-plugins-base
  ocl-icd-opencl-dev opencl-c-headers pocl-opencl-icd)
media_packages=(gstreamer1.0-plugins-good gstreamer1.0-libav)
test_packages=("${media_packages[@]}" gstreamer1.0-plugins-base-apps
  gstreamer1.0-plugins-bad gstreamer1.0-plugins-ugly
  ffmpeg libjson-glib-dev mesa-opencl-icd oclgrind python3-imageio python3-gi
  python3-numpy python3-onnx python3-opencv python3-pil gir1.2-gstreamer-1.0)
bench_packages=("${media_packages[@]}" libyuv-dev libswscale-dev python3-opencv ffmpeg
  python3-gi gir1.2-gstreamer-1.0)
lint_packages=(clang-format clang-tidy shellcheck python3-flake8 python3-mypy libyuv-dev
  clang libclang-rt-dev intel-opencl-icd)

install_packages() {
  local package missing=() as_root=()

  if ! command -v apt-get >/dev/null; then
    echo "No apt-get here; going on as if the like of these were installed: $*" >&2
    return
  fi
  for package; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0

  echo "Installing with apt-get: ${missing[*]}"
  if [ "$(id -u)" != 0 ]; then
    command -v sudo >/dev/null || { echo "That needs root, and there is no sudo." >&2 && exit 1; }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_environment PREFIX PACKAGE...
conda_environment() {
  local prefix=$1
  shift

  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba, to install from conda-forge: $*" >&2
    exit 1
  fi
  [ ! -e "$prefix/complete" ] || return 0
  echo "Installing from conda-forge into $prefix: $*"
  micromamba create -qy -p "$prefix" --override-channels -c conda-forge "$@"
  touch "$prefix/complete"
}
