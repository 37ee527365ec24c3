# actionlint accepts this file. It has not run on GitHub.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # .ci/run installs its tools as root on Debian 12. This image adds Rust, git and a C compiler.
    container: rust:1-bookworm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          # The packages are numbered from the history, and packaging/check builds the previous release from it.
          fetch-depth: 0
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "25"
      - uses: actions/setup-go@v6
        with:
          go-version-file: conformance/clients/lotus/go.mod
          cache-dependency-path: conformance/clients/lotus/go.sum
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install Maven, and trust the checkout
        run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends maven
          git config --global --add safe.directory "$PWD"
      - run: .ci/run
      - name: Build the packages
        if: github.ref_type == 'tag'
        run: packaging/build --kernels cuda/target/cubins
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: packages
          path: |
            target/dist/*.tar.xz
            target/dist/*.deb
          if-no-files-found: error
