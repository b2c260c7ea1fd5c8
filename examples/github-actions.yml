# Copy to .github/workflows/bearing.yml, and make the `gate` job a required check.
name: Bearing

on: pull_request

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The gate reads every commit since the base branch.
          fetch-depth: 0
          # The checks run the pull request's own code.
          persist-credentials: false

      # Install here whatever the checks in bearing.toml need, such as `npm ci`.

      # Set two repository variables: where you get Bearing's source, and the commit to pin.
      - name: Install Bearing
        env:
          SOURCE: ${{ vars.BEARING_SOURCE }}
          REVISION: ${{ vars.BEARING_REVISION }}
        run: cargo install --locked --git "$SOURCE" --rev "$REVISION" --bin bearing bearing-cli

      - name: Gate
        run: bearing gate --base "origin/$GITHUB_BASE_REF" --summary "$GITHUB_STEP_SUMMARY"
