#!/usr/bin/env bash
# What the scripts beside this one share. It is sourced, and moves to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

step() { printf '\n== %s\n' "$*"; }

# Downloads fail now and then for reasons that have nothing to do with the project.
retry() { "$@" || { sleep 10 && "$@"; } || { sleep 30 && "$@"; }; }

install_system_packages() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  retry "${as_root[@]}" apt-get update -qq
  retry "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" > /dev/null
}

create_prefix() {
  rm -rf "$1"
  micromamba create --quiet --yes --no-deps --override-channels --channel conda-forge --prefix "$@"
}

# Switches this script to a Rust that can build for other systems. It has a target folder of its own, so
# that neither it nor the machine's Rust undoes the other's work.
use_cross_toolchain() {
  local version=1.96.0 prefix
  prefix=${ICM_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/icm-lsp}/rust-$version
  if [[ ! -e $prefix/.complete ]]; then
    retry create_prefix "$prefix" {rust,rust-src,rust-std-x86_64-unknown-linux-gnu,rust-std-aarch64-apple-darwin}="$version"
    touch "$prefix/.complete"
  fi
  export PATH=$prefix/bin:$PATH
  export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}/cross
  # For -Zbuild-std. Build scripts read it too, so both systems set it and share their results.
  export RUSTC_BOOTSTRAP=1
  export CARGO_PROFILE_DEV_DEBUG=false
}
