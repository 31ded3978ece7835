name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: write

jobs:
  package:
    runs-on: ubuntu-22.04
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4

      - name: Check that the tag names this version
        run: |
          grep -qx "  version: '${GITHUB_REF_NAME#v}'," meson.build

      - name: Install the build tools
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends build-essential busybox-static clang cmake fonts-dejavu-core meson ninja-build pkg-config

      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: nvcc
          create-args: cuda-nvcc-tools=13.0 cuda-nvcc-impl=13.0
          condarc: |
            channels: [conda-forge]

      - name: Package
        run: tools/package dist

      - name: Test the packages
        run: sudo --preserve-env env "PATH=$PATH" tests/package dist

      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk -v title="## ${GITHUB_REF_NAME#v}" '/^## / { inside = $0 == title; next } inside' CHANGELOG.md >notes.md
          gh release create "$GITHUB_REF_NAME" dist/* --title "cuvf ${GITHUB_REF_NAME#v}" --notes-file notes.md
