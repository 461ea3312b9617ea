# A tag such as v0.3.0 becomes a release with both archives and the Maven repository, if all tests pass.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: The tag names the archives' version
        run: sha256sum --check "ares-${GITHUB_REF_NAME#v}"-{linux-x86_64,linux-aarch64,maven}.tar.gz.sha256
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ares-*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
