import { execFileSync } from 'node:child_process'
import { appendFileSync, globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { boot, countTokens, evaluate, probe, REPO_ROOT, type Rig, writeFiles } from '@dsh-lean/testkit'
import { measureSecrets } from '../ask-powerful/secrets.ts'
import { measureSpeed } from '../ask-powerful/speed.ts'
import { type Figure, median, timeOf } from '../figures.ts'

const TOOL = 'ask_powerful_model'
const MB = 1e6

/** This repository's own source, as a sample of real code. */
const SOURCE = globSync('packages/{core,testkit}/src/**/*.ts', { cwd: REPO_ROOT })
  .toSorted()
  .flatMap((path) => readFileSync(join(REPO_ROOT, path), 'utf8').split('\n'))

const code = (from: number, lines: number) =>
  Array.from({ length: lines }, (_, index) => `${SOURCE[(from + index) % SOURCE.length]}\n`).join('')

let turns = 0

/** One call in a new session. The time runs from the model's reply to its next request, so it includes the host's step. */
async function call(rig: Rig, args: object) {
  let [start, ms] = [0, 0]
  const session = await rig.open()
  const turn = await session.say(`turn ${(turns += 1)}`, [
    () => {
      start = performance.now()
      return { tool: TOOL, args }
    },
    () => {
      ms = performance.now() - start
      return 'done'
    },
  ])
  const [status = ''] = turn.results
  if (!status.startsWith('Prompt ready') || status.includes('Left out')) throw new Error(status)
  return { session, turn, status, ms }
}

async function warmTime(rig: Rig, args: object, runs = 21): Promise<number> {
  const times: number[] = []
  for (let run = 0; run <= runs; run += 1) times.push((await call(rig, args)).ms)
  return median(times.slice(1))
}

/** On a new host, so that no earlier peak hides this one. Loading the secret rules is counted. */
async function* withPeakMemory(rig: Rig, name: string, file: object): AsyncGenerator<Figure> {
  await rig.restart()
  await (await rig.open()).say('warm up')
  const before = await evaluate(rig, () => process.memoryUsage.rss())
  const { ms } = await call(rig, { question: 'What is wrong here?', files: [file] })
  const peak = await evaluate(rig, () => process.resourceUsage().maxRSS * 1024)
  yield { name: `${name}: extra memory`, value: (peak - before) / MB, unit: 'MB', note: 'at most 100' }
  yield { name: `${name}: time`, value: ms, unit: 'ms' }
}

export async function* measure(): AsyncGenerator<Figure> {
  yield* measureSecrets()
  yield* measureSpeed(SOURCE.join('\n'))
  yield* measureOnHost()
}

async function* measureOnHost(): AsyncGenerator<Figure> {
  const paths = Array.from({ length: 8 }, (_, index) => `src/module-${index}.ts`)
  const project = (lines: number) => Object.fromEntries(paths.map((path, index) => [path, code(index * 400, lines)]))
  await using rig = await boot({ plugins: ['ask-powerful'], rows: [probe], files: project(400) })
  const { workspace } = rig.home
  const args = {
    question: 'Why does the second request miss the cache after a restart?',
    files: paths.map((path) => ({ path })),
    symptom: 'The system text differs by one line.',
    tried: 'Sorting the sections by name changed nothing.',
    output: 'patch',
  }

  const { session, turn, status, ms } = await call(rig, args)
  const [, stored = ''] = /: (.*) \(/.exec(await session.command('/ask-powerful')) ?? []
  const prompt = countTokens(readFileSync(stored, 'utf8'))
  const schema = countTokens(JSON.stringify(turn.first.tools.find(({ name }) => name === TOOL)))
  const inContext = countTokens(TOOL + JSON.stringify(args)) + countTokens(status)
  yield { name: 'tool schema and guidance', value: schema, unit: 'tokens', note: 'at most 350' }
  yield { name: 'eight 400-line files: result', value: countTokens(status), unit: 'tokens', note: 'at most 60' }
  yield { name: 'eight 400-line files: prompt', value: prompt, unit: 'tokens' }
  yield { name: 'eight 400-line files: call and result', value: inContext, unit: 'tokens' }
  yield { name: 'prompt over call and result', value: prompt / inContext, unit: 'times', note: 'at least 20' }
  yield { name: 'prompt over call, result and schema', value: prompt / (inContext + schema), unit: 'times' }
  yield { name: 'eight 400-line files: first call', value: ms, unit: 'ms' }
  yield { name: 'eight 400-line files: warm', value: await warmTime(rig, args), unit: 'ms', note: 'at most 100' }
  yield { name: 'no files: warm', value: await warmTime(rig, { question: args.question }), unit: 'ms' }

  const git = (...words: string[]) => execFileSync('git', words, { cwd: workspace, stdio: 'pipe' })
  git('init')
  for (const lines of [400, 4000, 40_000]) {
    writeFiles(workspace, project(lines))
    git('add', 'src')
    git('-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '--no-gpg-sign', '--message=Files')
    for (const path of paths) appendFileSync(join(workspace, path), code(0, 20))
    const value = await warmTime(rig, { ...args, diff: true }, 5)
    yield { name: `eight ${lines}-line files with their diffs: warm`, value, unit: 'ms' }
  }

  yield {
    name: '/ask-powerful <task>',
    value: await timeOf(() => session.command('/ask-powerful Why?'), 199),
    unit: 'ms',
  }
  const list = await timeOf(() => session.command('/ask-powerful --list'))
  yield { name: '/ask-powerful --list of 200 prompts', value: list, unit: 'ms' }

  // At 499 characters a line, the wanted lines are the last of the file.
  const block = `${'x '.repeat(249)}x\n`.repeat(10_001)
  for (let count = 0; count < 100; count += 1) appendFileSync(join(workspace, 'huge.log'), block)
  const span = { path: 'huge.log', start: 1_000_000, end: 1_000_050 }
  yield* withPeakMemory(rig, 'lines 1,000,000 to 1,000,050 of a 500 MB file', span)
  writeFiles(workspace, { 'bundle.min.js': 'f(a,b);'.repeat((50 * MB) / 7) })
  yield* withPeakMemory(rig, 'a 50 MB file of one line', { path: 'bundle.min.js' })
}
