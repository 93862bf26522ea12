import { billedInput, boot, overhead, cacheBreaks, type Rig } from '@dsh-lean/testkit'
import { classify } from '../../../anchored-standard/src/classify/classify.ts'
import * as heldOut from '../../../anchored-standard/test/labelled/held-out.ts'
import { score } from '../../../anchored-standard/test/labelled/score.ts'
import { type Figure, median, timeOf } from '../figures.ts'

const PRESET = 'anchored-standard'
const READ = { tool: 'read', args: { file_path: 'notes.txt' } }
const STEPS = 20
const MEGABYTE = `Fix this:\n${'12:00:01 worker 7 took job 4711, then the queue was empty.\n'.repeat(17_000)}`

export async function* measure(): AsyncGenerator<Figure> {
  yield* classifier()
  await using rig = await boot({ plugins: [PRESET], files: { 'notes.txt': 'a note' } })
  yield* tokens(rig)
  yield* times(rig)
}

async function* classifier(): AsyncGenerator<Figure> {
  const start = performance.now()
  classify('The export looks different since Monday')
  yield { name: 'classify: first call of a process', value: performance.now() - start, unit: 'ms' }

  for (const [name, set, minRight, maxWrong] of [
    ['ordinary messages', heldOut.ordinary, 90, 3],
    ['pasted reports', heldOut.pasted, 55, 16],
  ] as const) {
    const { size, right, wrong } = score(set)
    yield { name: `classify: ${size} held-out ${name}, right`, value: 100 * right, unit: '%', note: `≥ ${minRight}` }
    yield { name: `classify: ${size} held-out ${name}, wrong`, value: 100 * wrong, unit: '%', note: `≤ ${maxWrong}` }
    const each = (await timeOf(() => score(set))) / size
    yield { name: `classify: one of the ${name}`, value: each, unit: 'ms', note: '≤ 1' }
  }
  yield { name: 'classify: 1 MB', value: await timeOf(() => classify(MEGABYTE)), unit: 'ms', note: '≤ 20' }
}

async function run(rig: Rig, agentPreset: string, message: string, steps = 0) {
  const session = await rig.open({ agentPreset })
  const start = performance.now()
  const turn = await session.say(
    message,
    Array.from({ length: steps }, () => READ),
  )
  return { ...turn, ms: performance.now() - start }
}

async function* tokens(rig: Rig): AsyncGenerator<Figure> {
  for (const [name, preset, message] of [
    ['Standard', 'standard', 'Fix the crash'],
    ['spec', PRESET, 'Fix the crash'],
    ['react', PRESET, 'Write a snake game'],
    ['weak', PRESET, 'hello'],
  ] as const) {
    const { first } = await run(rig, preset, message)
    yield { name: `first request, ${name}`, value: overhead(first, message), unit: 'tokens' }
  }
  for (const preset of ['standard', PRESET]) {
    const { requests } = await run(rig, preset, 'Fix the notes', STEPS)
    const note = `${cacheBreaks(requests)} cache breaks`
    yield { name: `cache misses in ${STEPS} steps, ${preset}`, value: billedInput(requests).miss, unit: 'tokens', note }
  }
}

async function* times(rig: Rig): AsyncGenerator<Figure> {
  for (const [name, message, steps] of [
    ['first turn', 'Fix the crash', 0],
    ['first turn that looks up /health as a skill', 'Fix the /health route', 0],
    ['first turn of 1 MB', MEGABYTE, 0],
    [`one of ${STEPS} steps`, 'Fix the notes', STEPS],
  ] as const) {
    // In turns, so that the machine's load falls on both alike.
    const [stock, anchored]: [number[], number[]] = [[], []]
    for (let round = 0; round < 11; round += 1) {
      stock.push((await run(rig, 'standard', message, steps)).ms / (steps + 1))
      anchored.push((await run(rig, PRESET, message, steps)).ms / (steps + 1))
    }
    yield { name, value: median(anchored), unit: 'ms', note: `Standard: ${median(stock).toFixed(1)}` }
  }
  const session = await rig.open({ agentPreset: PRESET })
  await session.say('Fix the status', [READ])
  yield { name: '/anchor', value: await timeOf(() => session.command('/anchor')), unit: 'ms' }
}
