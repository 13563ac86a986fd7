name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "0 6 * * 1"

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 9.0.x
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
        with:
          cache-directories: |
            target/tools
            ~/.cache/zig
      - run: .ci/run

  engines:
    strategy:
      fail-fast: false
      matrix:
        engine: [godot, dotnet]
    runs-on: ubuntu-latest
    # Set-up takes Godot from Debian's packages.
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$PWD" && rustup component add clippy
      - if: matrix.engine == 'dotnet'
        run: apt-get update && apt-get install --yes mono-devel
      - if: matrix.engine == 'dotnet'
        uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 9.0.x
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.engine }}
          cache-directories: target/tools
      - run: cargo xtask ${{ matrix.engine }}
      - if: matrix.engine == 'godot'
        uses: actions/upload-artifact@v4
        with:
          name: godot-screenshots
          path: target/tmp/godot/screenshots

  # Each system tests the host, and then makes its archive, which flies the Scout on two back ends.
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          # In a container, so that the archive needs no newer C library than Debian 12 has.
          - { name: linux, os: ubuntu-latest, container: "rust:1.95-bookworm" }
          - { name: windows, os: windows-latest }
          - { name: macos, os: macos-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 9.0.x
      - run: rustup toolchain install 1.95
      - run: rustup default 1.95
      - uses: Swatinem/rust-cache@v2
        with:
          cache-directories: target/tools
      - run: cargo xtask dist
      - run: cargo test --locked --package towbar --package towbar-catalog --package towbar-codegen
      - uses: actions/upload-artifact@v4
        with:
          name: towbar-${{ matrix.name }}
          path: target/dist/*

  advisories:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: Swatinem/rust-cache@v2
      - run: cargo install --locked cargo-audit
      - run: cargo audit
