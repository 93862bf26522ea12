name: Newer hosts

on:
  schedule:
    - cron: '17 3 * * *'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    name: DSH ${{ matrix.tag }}
    strategy:
      fail-fast: false
      matrix:
        tag: [latest, next]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Install bubblewrap, and let it create namespaces
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run check-host -- "@deepseek-ai/dsh@$TAG"
        env:
          TAG: ${{ matrix.tag }}
          TURBO_TELEMETRY_DISABLED: 1
