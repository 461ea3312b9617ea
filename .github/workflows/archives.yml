# Builds the release archives and the Maven repository, and tries each archive where it has to work.
name: Archives

on:
  workflow_call:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: |
          sudo apt-get update
          sudo apt-get install --yes gcc-aarch64-linux-gnu
          rustup target add aarch64-unknown-linux-gnu
      - run: scripts/release all
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: target/dist/
          if-no-files-found: error

  # AlmaLinux 8 has glibc 2.28.
  doctor:
    needs: build
    runs-on: ${{ matrix.processor == 'aarch64' && 'ubuntu-24.04-arm' || 'ubuntu-24.04' }}
    container: almalinux:8
    timeout-minutes: 10
    strategy:
      fail-fast: false
      matrix:
        processor: [x86_64, aarch64]
        jdk: [17, 21, 25]
    steps:
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: ${{ matrix.jdk }}
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - run: |
          sha256sum --check ares-*.sha256
          tar -xf ares-*-linux-"$(uname -m)".tar.gz --strip-components=1 -C /usr/local
          ares doctor

  aarch64-tests:
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: |
            17
            21
            25
      - name: The guards, on each JDK
        run: |
          export ARES_TEST_JDKS=${JAVA_HOME_17_ARM64:?}:${JAVA_HOME_21_ARM64:?}:${JAVA_HOME_25_ARM64:?}
          cargo test --locked --package ares-integration-tests --test jvm -- commands:: files:: network:: threads:: exit:: jvmti::
