# A tag such as v0.1.0 builds an archive, a .vsix, a wheel and an npm package for each platform, and drafts a
# release with them. Run by hand on a tag, it can publish the packages instead. See docs/ci.md.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:
    inputs:
      pypi:
        description: Publish the wheels to PyPI
        type: boolean
      npm:
        description: Publish the packages to npm
        type: boolean

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: darwin-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
          - { platform: win32-arm64, runner: windows-11-arm, target: aarch64-pc-windows-msvc, suffix: .exe }
    env:
      TARGET: ${{ matrix.target }}
      PLATFORM: ${{ matrix.platform }}
      ICM_LSP_BINARY: target/${{ matrix.target }}/release/icm-lsp${{ matrix.suffix }}
      CC_aarch64_unknown_linux_musl: musl-gcc
      # So that the program starts without the Visual C++ runtime installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      CARGO_TARGET_AARCH64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - name: Refuse to publish from a branch
        if: (inputs.pypi || inputs.npm) && github.ref_type != 'tag'
        run: |
          echo "::error::Only a tag is published. Choose one under 'Use workflow from'."
          exit 1
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install the musl compiler
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools

      - name: Build the program and its wheel
        run: |
          rustup target add "$TARGET"
          python -m pip install 'maturin>=1.17,<2'
          options=(--release --target "$TARGET" --out dist)
          if [[ $RUNNER_OS == Linux ]]; then
            # The program is static, so one wheel serves both C libraries.
            options+=(--compatibility manylinux2014 musllinux_1_1)
          fi
          maturin build "${options[@]}"

      - name: Pack it for npm
        run: node packages/npm/pack.mjs --target "$PLATFORM" --out dist

      - name: Install and try both packages
        run: python packages/trial.py dist

      - name: Make one copy of what is the same for all platforms
        run: |
          if [[ $PLATFORM == linux-x64 ]]; then
            maturin sdist --out dist
          else
            rm dist/icm-lsp-[0-9]*.tgz
          fi

      - name: Make the archive and the .vsix
        run: |
          version=$("$ICM_LSP_BINARY" --version | cut -d' ' -f2)
          if [[ $GITHUB_REF_TYPE == tag && $GITHUB_REF_NAME != "v$version" ]]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but Cargo.toml says $version."
            exit 1
          fi
          name=icm-lsp-$version-$PLATFORM
          mkdir -p dist "$name/completions"
          cp "$ICM_LSP_BINARY" README.md LICENSE "$name"
          for shell in bash zsh fish powershell; do
            "$ICM_LSP_BINARY" completions "$shell" > "$name/completions/icm-lsp.$shell"
          done
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "dist/$name.zip" "$name"
          else
            tar czf "dist/$name.tar.gz" "$name"
          fi
          (cd editors/vscode && npm ci --ignore-scripts)
          node editors/vscode/package.mjs --target "$PLATFORM" --out "dist/$name.vsix"

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: dist/
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag' && !inputs.pypi && !inputs.npm
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum icm[-_]lsp-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes icm[-_]lsp-* SHA256SUMS

  pypi:
    if: inputs.pypi
    needs: build
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: pipx run uv publish --trusted-publishing always icm_lsp-*

  npm:
    if: inputs.npm
    needs: build
    runs-on: ubuntu-24.04
    environment: npm
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - name: Publish the programs, and then the launcher that needs them
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          for file in ./icm-lsp-[a-z]*.tgz ./icm-lsp-[0-9]*.tgz; do
            package=$(tar -xOf "$file" package/package.json | jq -r '"\(.name)@\(.version)"')
            # A second run finishes what a failed one began.
            if [[ -z $(npm view "$package" version 2> /dev/null) ]]; then
              npm publish "$file"
            fi
          done
