name: Publish

on:
  push:
    branches: [main]
    # Only `release:version` writes these.
    paths: ['packages/*/CHANGELOG.md']
  workflow_dispatch:

permissions:
  contents: read

concurrency: publish

jobs:
  test:
    uses: ./.github/workflows/linux.yml

  publish:
    needs: test
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write # tags
      id-token: write # npm trusts this workflow, and takes no token
    steps:
      - uses: actions/checkout@v6
      - name: Refuse changes that have no version yet
        if: hashFiles('.changeset/*.md') != ''
        run: |
          echo '::error::Changesets are pending. Run release:version first (docs/releasing.md).'
          exit 1
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Name this repository in each manifest, as provenance requires
        run: |
          for folder in packages/*; do
            npm pkg set --prefix "$folder" repository.type=git repository.directory="$folder" \
              repository.url="git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          done
      - run: npm run setup
      - name: Publish and tag each version that npm lacks
        run: npm run pnpm -- run release:publish
        env:
          PNPM_CONFIG_PROVENANCE: true
          GIT_COMMITTER_NAME: github-actions[bot]
          GIT_COMMITTER_EMAIL: 41898282+github-actions[bot]@users.noreply.github.com
      - name: Push the tags, also of a release that stopped halfway
        if: ${{ !cancelled() }}
        run: git push origin --tags
