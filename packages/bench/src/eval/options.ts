// The command line, checked before anything is started or spent.
import { join, matchesGlob, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { type ByTokenKind, DEEPSEEK_PRICES } from '@dsh-lean/core/internal'
import { MODELS, PLUGINS, REPO_ROOT } from '@dsh-lean/testkit'
import { type Arm, armNamed, MIXES, STOCK } from './arms.ts'
import { type Endpoint, PROTOCOLS } from './endpoint.ts'
import { TASKS } from './tasks/index.ts'
import type { Task } from './tasks/task.ts'

export interface Options {
  endpoint: Endpoint
  key: string
  /** In USD for a million tokens. Without them there are only tokens to report. */
  prices?: ByTokenKind
  /** `factor` is the most by which the true bill can exceed what `prices` say. */
  spendingCap?: { usd: number; factor: number }
  maxSteps: number
  timeoutSeconds: number
  repeats: number
  /** The stock host and each mix. */
  arms: Arm[]
  /** Those of them to run now. */
  chosenArms: Arm[]
  tasks: Task[]
  out: string
}

const DEEPSEEK_URL = 'https://api.deepseek.com/anthropic'
const DEFAULT_SPEND = '5'
const PEAK_FACTOR = 2

export const USAGE: string = `Runs the same tasks on the stock host and with a mix of plugins. See docs/evaluation.md.

  DEEPSEEK_API_KEY=… npm run eval -- [options]
  EVAL_API_KEY=… npm run eval -- --base-url <url> --model <name> [options]

  --model <name>           flash (the default) or pro; with --base-url, the endpoint's name for it
  --base-url <url>         another endpoint than DeepSeek's
  --api <protocol>         its protocol: ${PROTOCOLS.join(', ')} (default: the first)
  --context-window <n>     its model's context, in tokens
  --max-output <n>         its model's longest reply, in tokens
  --prices <hit,miss,out>  USD for a million cache hits, cache misses and output tokens
  --mix <mix,…>            ${Object.keys(MIXES).join(', ')}, or plugins joined by + (default: lean)
  --arms <arm,…>           run only these of stock and the mixes
  --tasks <filter,…>       run only tasks with this id, glob, aim or language
  --repeats <n>            trials of each task on each arm (default: 1)
  --max-spend <usd>        for the whole run, or none (default: ${DEFAULT_SPEND} where prices are known)
  --max-steps <n>          for a trial, subagents included (default: 30)
  --timeout <seconds>      for a trial (default: 600)
  --out <folder>           where the run is kept and resumed from (default: in .eval/)
  --list                   list the tasks`

const text = { type: 'string' } as const
const FLAGS = {
  model: text,
  'base-url': text,
  api: text,
  'context-window': text,
  'max-output': text,
  prices: text,
  mix: text,
  arms: text,
  tasks: text,
  repeats: text,
  'max-spend': text,
  'max-steps': text,
  timeout: text,
  out: text,
}
type Flags = Partial<Record<keyof typeof FLAGS, string>>

const listOf = (value: string) =>
  [...new Set(value.split(/[,，]/).map((item) => item.trim().toLowerCase()))].filter(Boolean)

function refuse(flag: keyof Flags, value: string, expected: string): never {
  throw new Error(`--${flag} cannot be "${value}". Expected ${expected}.`)
}

function count(flags: Flags, flag: keyof Flags): number | undefined {
  const value = flags[flag]
  if (value === undefined) return undefined
  return /^[1-9]\d{0,8}$/.test(value.trim()) ? Number(value) : refuse(flag, value, 'a whole number above 0')
}

function addressOf(value: string, source: string): string {
  const url = URL.parse(value.trim())
  // The address is stored and printed, so it may not carry a key, and is not repeated here.
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new Error(`${source} must be an address such as http://127.0.0.1:8080/v1, with no password or query.`)
  }
  return url.origin + url.pathname.replace(/\/+$/, '')
}

function endpointOf(flags: Flags, env: NodeJS.ProcessEnv): Pick<Options, 'endpoint' | 'key' | 'prices'> {
  if (flags['base-url'] !== undefined) {
    const { model = '', api: protocol = PROTOCOLS[0] } = flags
    if (!model.trim()) throw new Error('--base-url needs --model, with the name that the endpoint knows.')
    const endpoint = {
      baseUrl: addressOf(flags['base-url'], '--base-url'),
      model: model.trim(),
      api: PROTOCOLS.find((known) => known === protocol) ?? refuse('api', protocol, PROTOCOLS.join(', ')),
      contextWindow: count(flags, 'context-window'),
      maxOutput: count(flags, 'max-output'),
    }
    return { endpoint, key: env.EVAL_API_KEY?.trim() ?? '' }
  }

  const stray = (['api', 'context-window', 'max-output'] as const).find((flag) => flag in flags)
  if (stray) throw new Error(`--${stray} applies only with --base-url.`)
  const asked = flags.model?.trim().toLowerCase() ?? 'flash'
  const [, model] =
    Object.entries(MODELS).find((names) => names.includes(asked)) ??
    refuse('model', asked, 'flash or pro, or a --base-url for another model')
  const key = env.DEEPSEEK_API_KEY?.trim()
  if (!key) throw new Error('Set DEEPSEEK_API_KEY, or name another endpoint with --base-url and --model.')
  const baseUrl = addressOf(env.DEEPSEEK_BASE_URL || DEEPSEEK_URL, 'DEEPSEEK_BASE_URL')
  return { endpoint: { baseUrl, model, api: 'deepseek' }, key, prices: DEEPSEEK_PRICES[model] }
}

function pricesOf(value: string): ByTokenKind {
  const [, hit, miss, output] = (/^([\d.]+),([\d.]+),([\d.]+)$/.exec(value.replace(/[\s$]/g, '')) ?? []).map(Number)
  if (hit === undefined || !miss || !output || Number.isNaN(hit))
    refuse('prices', value, 'three prices, such as 0.003,0.15,0.6')
  return { hit, miss, output }
}

function spendingCapOf(flags: Flags, hasPrices: boolean): Options['spendingCap'] {
  const value = flags['max-spend']?.trim().toLowerCase() ?? (hasPrices ? DEFAULT_SPEND : 'none')
  if (value === 'none') return undefined
  const usd = Number(value.replace(/^\$/, ''))
  if (!(usd > 0 && Number.isFinite(usd))) refuse('max-spend', value, 'an amount in USD above 0, or none')
  if (!hasPrices) throw new Error("--max-spend cannot be kept without this model's prices. Give them with --prices.")
  return { usd, factor: flags.prices === undefined ? PEAK_FACTOR : 1 }
}

/** The items that any of the comma-separated filters picks. A filter that picks nothing is a slip. */
function pick<Item>(
  flags: Flags,
  flag: 'arms' | 'tasks',
  items: Item[],
  namesOf: (item: Item) => string[],
  hint: string,
): Item[] {
  const value = flags[flag]
  if (value === undefined) return items
  const filters = listOf(value)
  const matches = (item: Item, filter: string) =>
    namesOf(item).some((name) => name === filter || matchesGlob(name, filter))
  const idle = filters.length > 0 ? filters.find((filter) => !items.some((item) => matches(item, filter))) : value
  if (idle !== undefined) refuse(flag, idle, hint)
  return items.filter((item) => filters.some((filter) => matches(item, filter)))
}

export function parseOptions(args: string[], env: NodeJS.ProcessEnv): Options {
  const flags: Flags = parseArgs({ args, options: FLAGS }).values
  const mixNames = listOf(flags.mix ?? 'lean').filter((name) => name !== STOCK.name)
  const mixHint = `${Object.keys(MIXES).join(', ')}, or any of ${PLUGINS.join(', ')} joined by +`
  if (mixNames.length === 0) refuse('mix', flags.mix ?? '', mixHint)
  const arms = [STOCK, ...mixNames.map((name) => armNamed(name) ?? refuse('mix', name, mixHint))]

  const { endpoint, key, ...known } = endpointOf(flags, env)
  if (/[^!-~]/.test(key)) throw new Error('The API key holds a space or a character that no key has. Copy it again.')
  const prices = flags.prices === undefined ? known.prices : pricesOf(flags.prices)
  const folder = [endpoint.model, ...mixNames].join('_').replace(/[^\w.+-]+/g, '-')
  return {
    endpoint,
    key,
    prices,
    spendingCap: spendingCapOf(flags, prices !== undefined),
    maxSteps: count(flags, 'max-steps') ?? 30,
    timeoutSeconds: count(flags, 'timeout') ?? 600,
    repeats: count(flags, 'repeats') ?? 1,
    arms,
    chosenArms: pick(flags, 'arms', arms, ({ name }) => [name], arms.map(({ name }) => name).join(' or ')),
    tasks: pick(
      flags,
      'tasks',
      TASKS,
      ({ id, aim, language }) => [id, aim, language],
      'an id, aim or language from --list',
    ),
    out: flags.out === undefined ? join(REPO_ROOT, '.eval', folder) : resolve(flags.out),
  }
}
