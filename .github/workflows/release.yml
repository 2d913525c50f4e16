# A tag such as v0.1.0 makes a draft release with an archive, a wheel and a Claude Desktop bundle for each platform.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-22.04 }
          - { platform: linux-aarch64, runner: ubuntu-22.04-arm }
          - { platform: macos-aarch64, runner: macos-latest }
          - { platform: macos-x86_64, runner: macos-15-intel }
          - { platform: windows-x86_64, runner: windows-latest, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: indico-mcp-${{ github.ref_name }}-${{ matrix.platform }}
      PROGRAM: bundle/server/indico-mcp${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
      - name: Build the program and its wheel
        run: |
          rustup update stable
          pipx run maturin build --release --out dist
          mkdir -p bundle/server
          cp "target/release/$(basename "$PROGRAM")" "$PROGRAM"
      - name: Check that the tag names this version
        run: |
          test "$("$PROGRAM" --version)" = "indico-mcp ${GITHUB_REF_NAME#v}"
          grep -qF "\"version\": \"${GITHUB_REF_NAME#v}\"" packaging/manifest.json
      - name: Pack the bundle and the archive
        run: |
          cp packaging/manifest.json LICENSE bundle/
          npx --yes @anthropic-ai/mcpb@2.1.2 pack bundle "dist/$NAME.mcpb"
          tar -czf "dist/$NAME.tar.gz" LICENSE -C bundle/server "$(basename "$PROGRAM")"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sums=$(sha256sum -- *)
          echo "$sums" > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes -- *
