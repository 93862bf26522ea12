import { join } from 'node:path'
import { defineConfig } from 'vitest/config'
import { DSH_BIN } from './packages/testkit/src/wheel/install.ts'

/** These run skills' scripts confined, which Windows cannot. install.test.ts runs one there unconfined. */
const NEED_A_SANDBOX = [
  'packages/skill-actions/test/{activation,commands,lifecycle,permissions,run}.test.ts',
  'packages/suite/test/mix/**',
  'packages/bench/test/eval/{command,trial}.test.ts',
]

export default defineConfig({
  // npm's copy has only its types installed, so a test that imports a plugin's source gets the host's own.
  resolve: { alias: { '@deepseek-ai/dsh-tools': join(DSH_BIN, '../../../dsh-tools/lib/index.js') } },
  ssr: { resolve: { conditions: ['@dsh-lean/source', 'node', 'import'] } },
  test: {
    include: ['packages/*/test/**/*.test.ts'],
    exclude: process.platform === 'win32' ? NEED_A_SANDBOX : [],
    globalSetup: ['packages/suite/src/global-setup.ts'],
    setupFiles: ['packages/testkit/src/seed.ts'],
    // Most tests boot a real host, which takes a core of its own.
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 20_000 } },
  },
})
