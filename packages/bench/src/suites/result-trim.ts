import {
  boot,
  countTokens,
  evaluate,
  probe,
  rendered,
  type Reply,
  type Rig,
  SHELL,
  writeFiles,
} from '@dsh-lean/testkit'
import { type Figure, median } from '../figures.ts'

const LINES = 1000
/** Files of about 50 kB that make 300,000 tokens of history. */
const HISTORY_FILES = 16
const RUNS = 15

/** A file of just under 50 kB, the most that the host reads at once and passes on without a spill. */
function source(name: string, version = 0): string {
  const line = (_: unknown, at: number) =>
    at % 100 === 50 ? `// edited ${version} times` : `const ${name}_${at} = compute(${at}, options.limit) ?? 0`
  return Array.from({ length: LINES }, line).join('\n')
}

const read = (name: string): Reply => ({ tool: 'read', args: { file_path: `${name}.ts` } })
const print = (name: string): Reply => ({ tool: SHELL, args: { command: `cat ${name}.ts`, description: 'Print it' } })

const CASES: Record<string, (run: number) => { name: string; text: string; call: (name: string) => Reply }> = {
  'a first read': (run) => ({ name: `new${run}`, text: source(`new${run}`), call: read }),
  'a read after ten edits': (run) => ({ name: `old${run}`, text: source(`old${run}`, 1), call: read }),
  'new shell output': (run) => ({ name: `out${run}`, text: source(`out${run}`), call: print }),
  'shell output with ten changes': (run) => ({ name: `again${run}`, text: source(`out${run}`, 1), call: print }),
}

/** Kept in the host, between calls of `evaluate`. */
declare const hookTimes: number[]

/** The milliseconds of all the host's `tools/post-execute` listeners for each case, in a session with a long history. */
async function timesOf(rig: Rig, state: 'on' | 'off'): Promise<{ tokens: number; times: number[][] }> {
  const session = await rig.open()
  await session.command(`/trim ${state}`)
  const names = Array.from({ length: HISTORY_FILES }, (_, file) => `old${file}`)
  writeFiles(rig.home.workspace, Object.fromEntries(names.map((name) => [`${name}.ts`, source(name)])))
  const { last } = await session.say('Read everything', names.map(read))

  const times: number[][] = []
  for (const [title, make] of Object.entries(CASES)) {
    const script = Array.from({ length: RUNS }, (_, run) => () => {
      const { name, text, call } = make(run)
      writeFiles(rig.home.workspace, { [`${name}.ts`]: text })
      return call(name)
    })
    await session.say(title, script)
    times.push(await evaluate(rig, (_, runs) => hookTimes.splice(0).slice(-runs), RUNS))
  }
  return { tokens: rendered(last).reduce((sum, part) => sum + countTokens(part), 0), times }
}

export async function* measure(): AsyncGenerator<Figure> {
  // The history grows past the point at which the host would compact it, unless the window is wider.
  const models = [{ id: 'deepseek-flash', contextWindow: 4_000_000 }]
  await using rig = await boot({ plugins: ['result-trim'], rows: [probe], config: { 'llm-deepseek': { models } } })
  await evaluate(rig, (ctx) => {
    Object.assign(globalThis, { hookTimes: [] })
    ctx.on(
      'tools/post-execute',
      async (_exec, _result, next) => {
        const start = performance.now()
        return next().finally(() => hookTimes.push(performance.now() - start))
      },
      { prepend: true },
    )
  })
  const [off, on] = [await timesOf(rig, 'off'), await timesOf(rig, 'on')]
  yield { name: 'history before the first measured call', value: on.tokens, unit: 'tokens' }
  for (const [index, title] of Object.keys(CASES).entries()) {
    const value = median(on.times[index] ?? []) - median(off.times[index] ?? [])
    yield { name: `time added to ${title}, 50 kB`, value, unit: 'ms', note: 'at most 2' }
  }
}
