name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: 0
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  chore:
    strategy:
      fail-fast: false
      matrix:
        chore: [test, trial, cross]
    name: cargo xtask ${{ matrix.chore }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - name: Install micromamba, which fetches SeaweedFS for the tests against S3
        if: matrix.chore == 'test'
        uses: mamba-org/setup-micromamba@v2
      - run: cargo xtask ${{ matrix.chore }}

  commands:
    uses: ./.github/workflows/commands.yml
