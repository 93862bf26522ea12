// `npm run bench -- replay <folder>`: what recorded sessions would have cost on the stock host, and with our plugins.
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { costOf, DEEPSEEK_PRICES, PRICES_DATE } from '@dsh-lean/core/internal'
import { installHost, lostLines, type ModelKind, MODELS } from '@dsh-lean/testkit'
import { readRecordings } from './folder.ts'
import { type Bill, sumOf } from './meter.ts'
import { type Arm, type Played, startPlayer } from './player.ts'
import { type Recording, stepCount } from './recording.ts'

const USAGE = `Usage: npm run bench -- replay <folder> [options]

The folder holds DSH's session logs, as ~/.dsh/sessions does, or Claude Code's transcripts.

  --model pro|flash        the model that the host is told it has (pro)
  --servers no|yes|both    whether five widely used MCP servers are installed (both)
  --each                   also play each of the two plugins alone
  --ignore-compaction      play on through a recorded compaction, as if the model had kept its history
  --ids <characters>       only sessions whose id starts with one of these`

const OPTIONS = {
  model: { type: 'string', default: 'pro' },
  servers: { type: 'string', default: 'both' },
  each: { type: 'boolean', default: false },
  'ignore-compaction': { type: 'boolean', default: false },
  ids: { type: 'string' },
} as const

const SERVERS = new Map([
  ['no', [false]],
  ['yes', [true]],
  ['both', [false, true]],
])
const ALONE: [string, Arm['plugins']][] = [
  ['/mc on', ['max-compact']],
  ['result-trim', ['result-trim']],
]
const BOTH: [string, Arm['plugins']] = ['/mc on + result-trim', ['max-compact', 'result-trim']]
/** Fixed overhead weighs more in a short session, so the long ones are also shown apart. */
const LONG_SESSION = 40

/** Prints the bills. It throws on bad input, and sets the exit code if a line was lost. */
export async function replay(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true })
  const [folder, model, withServers] = [positionals[0], values.model as ModelKind, SERVERS.get(values.servers)]
  if (folder === undefined || positionals.length > 1 || !Object.hasOwn(MODELS, model) || !withServers)
    throw new Error(USAGE)

  const { recordings: found, problems } = await readRecordings(resolve(process.env.INIT_CWD ?? '', folder))
  for (const problem of problems) console.error(`Left out ${problem}`)
  const recordings = found.filter(({ id }) => values.ids?.includes(id.replace(/^session-/, '').charAt(0)) ?? true)
  if (values['ignore-compaction']) for (const one of recordings) one.conversations = [one.conversations.flat()]
  if (recordings.length === 0) throw new Error(`${folder} holds no session that can be played.`)

  await installHost()
  const steps = recordings.reduce((sum, recording) => sum + stepCount(recording), 0)
  console.log(
    `${recordings.length} sessions, ${steps} steps, played on ${MODELS[model]}. Off-peak prices of ${PRICES_DATE}.`,
  )
  console.log("A replay holds the model's behaviour fixed, so each saving is an upper bound.")
  for (const servers of withServers) {
    const stock = await playAll(recordings, { plugins: [], servers, model })
    const table = { stock: rowOf(recordings, stock, stock) }
    for (const [name, plugins] of values.each ? [...ALONE, BOTH] : [BOTH]) {
      Object.assign(table, { [name]: rowOf(recordings, stock, await playAll(recordings, { plugins, servers, model })) })
    }
    console.log(`\n${servers ? 'With five MCP servers' : 'With no MCP server'}\n${format(table)}`)
  }
}

async function playAll(recordings: Recording[], arm: Arm): Promise<Played[]> {
  await using player = await startPlayer(arm)
  const played: Played[] = []
  for (const recording of recordings) {
    if (process.stderr.isTTY) process.stderr.write(`${played.length + 1} of ${recordings.length}\r`)
    const failed = (cause: unknown) =>
      Promise.reject(new Error(`Session ${recording.id} did not play: ${String(cause)}`))
    played.push(await player.play(recording).catch(failed))
  }
  return played
}

type Row = Record<string, string>

function rowOf(recordings: Recording[], stock: Played[], played: Played[]): Row {
  const isLong = (_: unknown, index: number) => stepCount(recordings[index] as Recording) >= LONG_SESSION
  const billOf = (sessions: Played[]) => sumOf(sessions.map(({ bill }) => bill))
  const usd = (bill: Bill, model: ModelKind) => costOf(bill, DEEPSEEK_PRICES[MODELS[model]])
  function saved(model: ModelKind, before: Played[], after: Played[]): string {
    return before.length > 0
      ? `${(100 - (100 * usd(billOf(after), model)) / usd(billOf(before), model)).toFixed(1)}%`
      : '-'
  }

  const lost = recordings.flatMap(({ id, cwd }, session) =>
    (stock[session]?.results ?? []).flatMap((original, call) => {
      const lines = lostLines(original, played[session]?.results[call] ?? '', cwd)
      if (lines.length > 0)
        console.error(`Session ${id}, call ${call + 1} lost ${lines.length} lines, from: ${JSON.stringify(lines[0])}`)
      return lines
    }),
  )
  if (lost.length > 0) process.exitCode = 1

  const bill = billOf(played)
  const count = (value: number) => value.toLocaleString('en')
  return {
    requests: count(bill.requests),
    'of them, searches for tools': count(bill.searches),
    'cache breaks': count(bill.cacheBreaks),
    'tokens: cache hits': count(bill.hit),
    'tokens: cache misses': count(bill.miss),
    'tokens: output': count(bill.output),
    "USD at Flash's prices": usd(bill, 'flash').toFixed(4),
    "USD at Pro's prices": usd(bill, 'pro').toFixed(4),
    "saved at Flash's prices": saved('flash', stock, played),
    "saved at Pro's prices": saved('pro', stock, played),
    [`the same, sessions of ${LONG_SESSION} steps or more`]: saved('pro', stock.filter(isLong), played.filter(isLong)),
    'result lines lost': count(lost.length),
  }
}

function format(arms: Record<string, Row>): string {
  const line = (label: string, cells: string[]) =>
    `  ${label.padEnd(40)}${cells.map((cell) => cell.padStart(22)).join('')}`
  const rows = Object.values(arms)
  const lines = Object.keys(rows[0] ?? {}).map((label) =>
    line(
      label,
      rows.map((row) => row[label] ?? ''),
    ),
  )
  return [line('', Object.keys(arms)), ...lines].join('\n')
}
