import type { UserConfig } from 'tsdown'

/** Core is read from its source, so a plugin builds without building core first. */
const inputOptions = { resolve: { conditionNames: ['@dsh-lean/source', 'import', 'default'] } }

/** The half that runs in the host. Core is a devDependency, which tsdown inlines. */
export const hostHalf: UserConfig = {
  entry: 'src/index.ts',
  platform: 'node',
  fixedExtension: false,
  dts: true,
  // Core uses one small function of @exodus/bytes, and importing the package would slow the host's boot.
  deps: { neverBundle: [/^@deepseek-ai\//], onlyBundle: ['@exodus/bytes'] },
  treeshake: { moduleSideEffects: false },
  inputOptions,
}

/** The half that runs in the page, in the wrapper that the host's module loader expects. */
export function browserHalf(packageName: string): UserConfig {
  return {
    entry: { client: 'src/client/index.tsx' },
    platform: 'neutral',
    format: 'cjs',
    checks: { legacyCjs: false },
    dts: false,
    inputOptions: { ...inputOptions, platform: 'browser' },
    deps: { neverBundle: [/^react(\/|$)/] },
    outputOptions: {
      entryFileNames: 'client.cjs',
      banner: `window.__ModuleLoader__.load({ id: '${packageName}', factory: (require) => {\nconst exports = {};`,
      footer: 'return exports } });',
    },
  }
}
