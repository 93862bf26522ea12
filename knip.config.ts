import type { KnipConfig } from 'knip'
import core from './packages/core/package.json' with { type: 'json' }

const config: KnipConfig = {
  treatConfigHintsAsErrors: true,
  ignore: ['packages/*/test/fixtures/{chart,home-*}/**'],
  workspaces: {
    'packages/*': {
      entry: ['src/index.ts', 'src/client/index.tsx', 'examples/*/actions/*.mjs', 'runtime/*.mjs'],
      // A plugin loads these through the core that it has built in. manifests.test.ts checks them against dist/.
      ignoreDependencies: Object.keys(core.dependencies).filter((name) => name !== 'zod'),
    },
    'packages/core': { includeEntryExports: true },
    'packages/bench': { entry: ['src/eval/host/supervisor.ts', 'src/suites/*.ts'] },
    'packages/suite': { entry: ['src/release/one-port.ts'] },
    'packages/testkit': {
      entry: ['src/mcp/catalog-server.ts', 'src/reshape/{forms/*,lacking}.ts', 'src/wheel/copy-out.mjs'],
      includeEntryExports: true,
      // Programs that it starts by path.
      ignoreDependencies: [/^@modelcontextprotocol\/server-/, '@notionhq/notion-mcp-server', '@playwright/mcp'],
    },
  },
}

export default config
