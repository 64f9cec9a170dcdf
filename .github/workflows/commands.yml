# Builds the command on each platform, and runs it there. Each artifact is a folder for `cargo xtask dist`.
name: Commands

on: workflow_call

permissions:
  contents: read

jobs:
  command:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest images, as a binary needs its builder's glibc or a later one.
          - { platform: linux-x64, runner: ubuntu-22.04, nasm: sudo apt-get update && sudo apt-get install nasm }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel, nasm: brew install nasm }
          - platform: win32-x64
            runner: windows-2025
            nasm: choco install nasm --no-progress && echo 'C:\Program Files\NASM' >> "$GITHUB_PATH"
            # Users then need no Visual C++ redistributable.
            rustflags: -C target-feature=+crt-static
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      CARGO_PROFILE_RELEASE_STRIP: symbols
      RUSTFLAGS: ${{ matrix.rustflags }}
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - name: Install nasm, for mozjpeg's vector code
        if: matrix.nasm
        run: ${{ matrix.nasm }}
      - run: cargo install --locked --path crates/lissom-cli --root target/installed
      - name: Build, publish over a release, and roll back
        run: |
          PATH="$PWD/target/installed/bin:$PATH"
          cp -r sample target/game && cd target
          lissom build game -o out --strict
          lissom publish out --to site
          cp site/art/lantern-red.png first.png
          cp game/art/lantern-jade.png game/art/lantern-red.png
          lissom build game -o out --strict
          lissom publish out --to site
          cmp site/art/lantern-red.png site/art/lantern-jade.png
          lissom rollback --to site
          cmp site/art/lantern-red.png first.png
          lissom build game -o mobile --target mobile,minigame --strict
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.platform }}
          path: target/installed/bin
          if-no-files-found: error
