# Copy to .github/workflows/. It expects the presets from `condacuda presets --cuda 12.4,12.9,13.0`,
# a project that calls find_package(CondaCUDA), and the repository variable CONDACUDA_URL.
name: CUDA
on: [push, pull_request]

defaults:
  run:
    shell: bash -el {0}

jobs:
  compile:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        cuda: ["12.4", "12.9", "13.0"]
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: bash
      - name: Install CondaCUDA
        env:
          URL: ${{ vars.CONDACUDA_URL }}
        run: |
          git clone --depth 1 "$URL" "$RUNNER_TEMP/condacuda"
          cd "$RUNNER_TEMP/condacuda"
          cmake --workflow --preset release
          echo "$PWD/build/release/bin" >>"$GITHUB_PATH"
      - run: condacuda create --cuda ${{ matrix.cuda }} --env cuda
      - run: cmake --workflow --preset cuda-${{ matrix.cuda }}
      - if: always()
        run: condacuda report build/cuda-${{ matrix.cuda }} --format github

  # This runner has CondaCUDA and a CUDA 12.9 environment. With no working GPU, the job fails.
  gpu:
    runs-on: [self-hosted, linux]
    env:
      CONDACUDA_DEVICE_CHECK: REQUIRED
      CONDACUDA_MIN_COMPUTE_CAPABILITY: "8.0"
    steps:
      - uses: actions/checkout@v4
      - run: cmake --workflow --preset cuda-12.9 --fresh
      - if: always()
        run: condacuda report build/cuda-12.9 --format github
