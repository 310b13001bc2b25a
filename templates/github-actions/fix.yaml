# When someone gives an issue the label "tercet", Tercet works on the issue and opens a pull request.
name: Tercet fix

on:
  issues:
    types: [labeled]

permissions:
  contents: write
  pull-requests: write

concurrency: tercet-fix-${{ github.event.issue.number }}

jobs:
  fix:
    if: github.event.label.name == 'tercet'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      BRANCH: tercet/issue-${{ github.event.issue.number }}-${{ github.run_id }}-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # Set up your project's own toolchain here too.
      - uses: actions/setup-node@v5
        with:
          node-version: lts/*
          package-manager-cache: false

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

      # jq turns the issue into a goal file, so that no shell reads the issue's words.
      - name: Work on the issue
        working-directory: ${{ runner.temp }}
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          jq '{goal: (.issue.title + "\n\n" + (.issue.body // "")), limits: {max_cost_usd: 10}}' "$GITHUB_EVENT_PATH" > goal.json
          node_modules/.bin/tercet run --file goal.json --workspace "$GITHUB_WORKSPACE" --check "npm test" \
            --apply --branch "$BRANCH" > body.md

      - name: Open the pull request
        env:
          GH_TOKEN: ${{ github.token }}
          ISSUE: ${{ github.event.issue.number }}
        run: |
          if [ ! -s "$RUNNER_TEMP/body.md" ]; then
            echo "The run changed nothing, so there is no pull request."
            exit 0
          fi
          printf '\nCloses #%s\n' "$ISSUE" >> "$RUNNER_TEMP/body.md"
          gh auth setup-git
          git push origin "$BRANCH"
          gh pr create --head "$BRANCH" --title "$(git log -1 --format=%s "$BRANCH")" --body-file "$RUNNER_TEMP/body.md"
