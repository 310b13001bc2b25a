# Tercet reviews each pull request. The job fails on a blocker, and the findings are in the job's summary.
name: Tercet review

on: pull_request

permissions:
  contents: read

concurrency:
  group: tercet-review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    # A pull request from a fork is given no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          # The review starts from the merge base, which a shallow clone does not have.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: lts/*
          package-manager-cache: false

      # A review only reads, so it needs the sandbox only for a --check or a setup command.
      # Ubuntu 24.04 lets bubblewrap make a sandbox only once this AppArmor profile is loaded.
      - name: Install the sandbox
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap apparmor-profiles
          sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
          sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict

      - name: Install Tercet
        working-directory: ${{ runner.temp }}
        env:
          TERCET_PACKAGE: ${{ vars.TERCET_PACKAGE }}
        run: npm install --prefix . "${TERCET_PACKAGE:?Set this variable to the git URL or tarball of Tercet}"

      # Tercet runs outside the checkout, so that it does not read a tercet.yaml that the pull request brings.
      - name: Review the change
        working-directory: ${{ runner.temp }}
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          BASE: ${{ github.base_ref }}
        run: |
          status=0
          node_modules/.bin/tercet run --workspace "$GITHUB_WORKSPACE" --base "origin/$BASE" > findings.txt || status=$?
          sed 's/^/    /' findings.txt >> "$GITHUB_STEP_SUMMARY"
          if [ "$status" -eq 4 ]; then echo "::error::The review found a blocker. See the job's summary."; fi
          exit "$status"
