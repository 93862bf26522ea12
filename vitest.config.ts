import { defineConfig } from 'vitest/config'

export default defineConfig({
  ssr: { resolve: { conditions: ['@dsh-lean/source', 'node', 'import'] } },
  test: {
    include: ['packages/*/test/**/*.test.ts'],
    // These run scripts in a sandbox, and Windows has none. install.test.ts runs one there, with approval.
    exclude:
      process.platform === 'win32' ? ['packages/skill-actions/test/{activation,commands,lifecycle,run}.test.ts'] : [],
    globalSetup: ['packages/suite/src/global-setup.ts'],
    setupFiles: ['packages/testkit/src/seed.ts'],
    // Most tests boot a real host, which takes a core of its own.
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 20_000 } },
  },
})
