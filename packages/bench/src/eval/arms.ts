// An arm is one side of the comparison: the stock host, or the host with a mix of plugins switched on.
import { createHash } from 'node:crypto'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PLUGINS, REPO_ROOT } from '@dsh-lean/testkit'

export interface Arm {
  name: string
  plugins: string[]
}

export const STOCK: Arm = { name: 'stock', plugins: [] }

/** These two set out to change how the model works, so the default mix leaves them to be measured apart. */
const STEERING = ['anchored-standard', 'ponytail-rules']

export const MIXES: Record<string, string[]> = {
  lean: PLUGINS.filter((plugin) => !STEERING.includes(plugin)),
  all: PLUGINS,
}

/** What a user does to switch on a plugin that does nothing once installed. */
export const SWITCH_ON: Record<string, { command?: string; config?: Record<string, unknown> }> = {
  'max-compact': { command: '/mc on' },
  'ponytail-rules': { config: { 'ponytail-rules': { baseline: 'full' } } },
  'anchored-standard': { config: { 'agent-preset-registry': { default: 'anchored-standard' } } },
}

/** `name` is that of a mix, or plugins joined by `+`. */
export function armNamed(name: string): Arm | undefined {
  const plugins = Object.hasOwn(MIXES, name) ? MIXES[name] : [...new Set(name.split('+'))].toSorted()
  return plugins?.every((plugin) => PLUGINS.includes(plugin)) ? { name, plugins } : undefined
}

/** Changes when the built code of the arms' plugins does, or a task. */
export function digestOf(arms: Arm[]): string {
  const built = arms.flatMap(({ plugins }) => plugins.map((plugin) => `${plugin}/dist/*.js`))
  const cwd = join(REPO_ROOT, 'packages')
  const hash = createHash('sha256')
  for (const file of globSync([...built, 'bench/src/eval/tasks/*.ts'], { cwd }).toSorted()) {
    hash.update(readFileSync(join(cwd, file)))
  }
  return hash.digest('hex').slice(0, 12)
}
