import { defineConfig } from 'vitest/config'

/** These run skills' scripts confined, which Windows cannot. install.test.ts runs one there unconfined. */
const NEED_A_SANDBOX = [
  'packages/skill-actions/test/{activation,commands,lifecycle,permissions,run}.test.ts',
  'packages/suite/test/mix/**',
  'packages/bench/test/eval/{command,trial}.test.ts',
]

export default defineConfig({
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
