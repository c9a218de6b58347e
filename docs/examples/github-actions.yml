# Copy to .github/workflows/icm.yml, and set two repository variables:
#   ICM_LSP_GIT  the git URL that you get icm-lsp from
#   ICM_LSP_REV  the commit to build
name: ICM

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - id: cache
        uses: actions/cache@v5
        with:
          path: ~/.cargo/bin/icm-lsp
          key: icm-lsp-${{ runner.os }}-${{ vars.ICM_LSP_REV }}

      - name: Install icm-lsp
        if: steps.cache.outputs.cache-hit != 'true'
        env:
          GIT_URL: ${{ vars.ICM_LSP_GIT }}
          REV: ${{ vars.ICM_LSP_REV }}
        run: cargo install --locked --git "$GIT_URL" --rev "$REV" icm-lsp

      - name: Check the paths
        run: icm-lsp check --format github

      - name: Keep each stage within its budget
        run: icm-lsp cost --max 8000
