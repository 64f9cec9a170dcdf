# A tag such as v0.2.0 publishes that version. A run started by hand only makes the files.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  commands:
    uses: ./.github/workflows/commands.yml

  pack:
    needs: commands
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag names this version
        if: github.event_name == 'push'
        run: test "$GITHUB_REF_NAME" = "v$(jq --raw-output .version npm/package.json)"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - uses: actions/download-artifact@v7
        with:
          path: target/commands
      - name: Add the notices of the libraries that the command links
        run: |
          cargo install --locked cargo-bundle-licenses@5.0.0
          (cd crates/lissom-cli && cargo bundle-licenses --format yaml --output ../../target/THIRD-PARTY.yml)
          for folder in target/commands/*; do cp target/THIRD-PARTY.yml "$folder"; done
      - run: cargo xtask dist target/commands
      - run: cargo publish --locked --workspace --dry-run
      - name: Make an archive of each command, and the checksums
        working-directory: target/dist
        run: |
          for platform in ../commands/*; do
            name="lissom-$(basename "$platform")"
            mkdir "$name"
            tar -xzf "lissom-cli-${name#lissom-}"-*.tgz -C "$name" --strip-components 1 --exclude package.json
            case $name in
              *win32*) zip -qr "$name.zip" "$name" ;;
              *) tar -czf "$name.tar.gz" "$name" ;;
            esac
            rm -r "$name"
          done
          sha256sum lissom-* > SHA256SUMS
      - uses: actions/upload-artifact@v6
        with:
          name: dist
          path: target/dist

  # Each place is a job, so that one that fails can be run again alone.
  github:
    if: github.event_name == 'push'
    needs: pack
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: dist
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}

  npm:
    if: github.event_name == 'push'
    needs: pack
    runs-on: ubuntu-24.04
    environment: release
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: dist
      - name: Publish the platforms, and then the package that names them
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#*:}:_authToken" "$NPM_TOKEN"
          for file in ./lissom-cli-*.tgz "./lissom-${GITHUB_REF_NAME#v}.tgz"; do
            package=$(tar -xzOf "$file" package/package.json | jq --raw-output '"\(.name)@\(.version)"')
            npm view "$package" version || npm publish --access public "$file"
          done

  crates:
    if: github.event_name == 'push'
    needs: pack
    runs-on: ubuntu-24.04
    environment: release
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo publish --locked --workspace --no-verify
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
