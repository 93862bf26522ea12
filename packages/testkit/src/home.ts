import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join, resolve, sep } from 'node:path'
import { promisify } from 'node:util'
import { stringify } from 'yaml'
import { REPO_ROOT, writeFiles } from './files.ts'
import { CACHE, DSH_BIN } from './wheel/install.ts'

/** Keeps a process from connecting to anything but 127.0.0.1. */
export const LOOPBACK_ONLY: URL = new URL('preload/loopback-only.ts', import.meta.url)
const NO_ORPHAN = new URL('preload/no-orphan.ts', import.meta.url)

/** A row that is added to the profile. A `name` that is a file URL loads a plugin written for the test. */
export interface Row {
  id: string
  name: string | URL
  config?: unknown
}

export interface Layer {
  /** Config by row id. It replaces the row's own. */
  config?: Record<string, unknown>
  rows?: Row[]
  /** Ids of rows to switch off. */
  disable?: string[]
}

export interface HomeOptions extends Layer {
  /** Folder names under `packages/`, or any spec that `dsh plugin add` takes. */
  plugins?: string[]
  profile?: string
  /** Text by path inside the workspace. */
  files?: Record<string, string>
  env?: Record<string, string>
  /** Where everything lives; a new temporary folder by default. */
  root?: string
  /** The entry script of another host to run. */
  bin?: string
  /** Modules that run in the host's process before it does. */
  preload?: URL[]
  /** Lets the host reach other addresses than 127.0.0.1, for a real model. */
  online?: boolean
}

/** A DSH home, a user's home and a workspace that share nothing with the machine's own. */
export interface Home {
  root: string
  dshHome: string
  userHome: string
  workspace: string
  profile: string
  /** Node's arguments that start the host on this profile. */
  launch: string[]
  /** The host's environment, with every address that it may call on `modelUrl`. */
  env(modelUrl: string): NodeJS.ProcessEnv
  /** `dsh plugin --profile <profile> <verb> …`, as a user runs it. */
  plugin(verb: 'add' | 'remove', plugins: string[]): Promise<void>
  /** Rewrites the profile's patch file, or another `file` beside it. A running host picks it up. */
  patch(layer: Layer, file?: string): void
  /** Applies a layer at each start, from a file of its own that leaves the profile's patch file to the user. */
  overlay(file: string, layer: Layer): void
  remove(): void
}

const NOWHERE = 'http://127.0.0.1:9'

/** A proxy on loopback would carry requests out. */
const PROXY = /^(https?|all)_proxy$/i

function without(env: NodeJS.ProcessEnv, names: RegExp): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.test(name)))
}

export async function createHome(options: HomeOptions = {}): Promise<Home> {
  const { profile = 'web', root = realpathSync.native(mkdtempSync(join(tmpdir(), 'dsh-lean-'))) } = options
  const { bin = DSH_BIN } = options
  const preload = [NO_ORPHAN, ...(options.online ? [] : [LOOPBACK_ONLY]), ...(options.preload ?? [])]
  const [dshHome, userHome, workspace] = [join(root, 'dsh'), join(root, 'user'), join(root, 'workspace')]
  for (const folder of [dshHome, userHome, workspace]) mkdirSync(folder, { recursive: true })

  const hostEnv = (modelUrl: string) => ({
    ...without(process.env, /^(DSH|DEEPSEEK|PONYTAIL)_/),
    NODE_COMPILE_CACHE: join(CACHE, 'compiled'),
    DSH_HOME: dshHome,
    DSH_TELEMETRY_DISABLED: '1',
    DSH_TELEMETRY_MODE: 'DISABLED',
    DSH_TELEMETRY_OTLP_URL: NOWHERE,
    DEEPSEEK_API_KEY: 'scripted',
    DEEPSEEK_BASE_URL: modelUrl,
    DEEPSEEK_SEARCH_BASE_URL: modelUrl,
  })

  const home: Home = {
    root,
    dshHome,
    userHome,
    workspace,
    profile,
    launch: [...preload.flatMap(({ href }) => ['--import', href]), bin, '--profile', profile],
    env: (modelUrl) => ({
      ...without(hostEnv(modelUrl), PROXY),
      HOME: userHome,
      USERPROFILE: userHome,
      APPDATA: join(userHome, 'AppData'),
      XDG_CONFIG_HOME: join(userHome, '.config'),
      ...options.env,
    }),
    async plugin(verb, plugins) {
      const args =
        verb === 'add' ? ['--prefer-offline', ...plugins.map(toSpec)] : plugins.map((name) => `@dsh-lean/${name}`)
      // pnpm keeps the real user's home, where its registry settings and its store are.
      await promisify(execFile)(process.execPath, [bin, 'plugin', '--profile', profile, verb, ...args], {
        env: { ...hostEnv(NOWHERE), PATH: userPath() },
      })
    },
    patch({ config = {}, rows = [], disable = [] }, file = 'cordis.patch.yml') {
      const entries = [
        ...(rows.length > 0 ? [{ insert: rows.map((row) => ({ ...row, name: String(row.name) })) }] : []),
        ...Object.entries(config).map(([id, value]) => ({ id, config: value })),
        ...disable.map((id) => ({ id, disabled: true })),
      ]
      writeFiles(join(dshHome, 'profiles', profile), { [file]: stringify(entries, { version: '1.1' }) })
    },
    overlay(file, layer) {
      home.patch(layer, file)
      home.launch.push('--patch', join(dshHome, 'profiles', profile, file))
    },
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  }

  // One `add` sorts its packages by name, so any other bundle order takes an `add` each.
  const { plugins = [] } = options
  const batches = String(plugins) === String(plugins.toSorted()) ? [plugins] : plugins.map((plugin) => [plugin])
  for (const batch of batches) if (batch.length > 0) await home.plugin('add', batch)
  if (options.config ?? options.rows ?? options.disable) home.patch(options)
  writeFiles(workspace, options.files ?? {})
  return home
}

/** The PATH less the checkout's own tools, which a user's install does not have. */
function userPath(): string {
  const folders = (process.env.PATH ?? '').split(delimiter)
  return folders.filter((folder) => !resolve(folder).startsWith(REPO_ROOT + sep)).join(delimiter)
}

function toSpec(plugin: string): string {
  return /^[a-z-]+$/.test(plugin) ? `file:${join(REPO_ROOT, 'packages', plugin)}` : plugin
}
