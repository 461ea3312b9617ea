name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  x86_64:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/ares-ci
            ~/.cargo/registry
          key: tools-${{ hashFiles('.ci/install', 'Cargo.lock', '**/pom.xml', '**/jars.txt') }}
      - run: .ci/run

  archives:
    uses: ./.github/workflows/archives.yml
