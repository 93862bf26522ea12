import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  boot,
  cacheBreaks,
  countTokens,
  evaluate,
  type ModelRequest,
  overhead,
  probe,
  type Rig,
  writeFiles,
} from '@dsh-lean/testkit'
import { type Figure, median, timeOf } from '../figures.ts'

const DEPTH = 20
const DEEP = Array.from({ length: DEPTH }, (_, level) => `folder-${level}`).join('/')

function skillFiles(folder: string, count: number): Record<string, string> {
  const body = 'Read the change, then say what can go.\n'.repeat(80)
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `${folder}/skills/task-${index}/SKILL.md`,
      `---\nname: task-${index}\ndescription: Use for task ${index} of this project\n---\n\n${body}`,
    ]),
  )
}

function openProject(rig: Rig, name: string, files: Record<string, string>, cwd = '') {
  const root = join(rig.home.workspace, name)
  mkdirSync(join(root, cwd), { recursive: true })
  writeFiles(root, { '.git/HEAD': '', ...files })
  return rig.open({ cwd: join(root, cwd) })
}

/** Milliseconds that the host takes to prepare a step: the prompt's assembly, then every hook that runs before a step. */
function preparationTimes(rig: Rig, sessionId: string): Promise<number[]> {
  return evaluate(
    rig,
    async (ctx, id) => {
      const agent = ctx
        .get('agents')
        ?.list()
        .find((candidate) => candidate.id === id)
      const times: number[] = []
      // The loop's own dispatcher, which the host's types leave out.
      const { dispatch } = agent as unknown as { dispatch: { waterfall(...args: unknown[]): Promise<unknown> } }
      const step = { messages: [], turn: 1, step: 2, signal: new AbortController().signal }
      for (let run = 0; run < 5; run += 1) {
        await new Promise((resolve) => setTimeout(resolve, 1))
        const start = performance.now()
        await ctx.get('systemPrompt')?.assemble({ agent, scope: agent })
        await dispatch.waterfall('agent/pre-step', step, async () => ({ kind: 'enter', messages: [] }))
        times.push(performance.now() - start)
      }
      return times
    },
    sessionId,
  )
}

/** Leaves out the host's temporary folder and port, whose tokens differ from run to run. */
function sizeOf({ home, host }: Rig, project: string, request: ModelRequest): number {
  const text = JSON.stringify(request)
    .replaceAll(JSON.stringify(join(home.workspace, project)).slice(1, -1), '')
    .replaceAll(host.url, '')
  return overhead(JSON.parse(text) as ModelRequest, 'hello')
}

async function* tokens(rig: Rig, stock: Rig): AsyncGenerator<Figure> {
  const base = sizeOf(stock, 'tokens', (await (await openProject(stock, 'tokens', {})).say('hello')).first)
  for (const level of ['off', 'lite', 'full', 'ultra']) {
    const session = await openProject(rig, level, { '.ponytail/state': level })
    const { first } = await session.say('hello')
    const rules = countTokens(first.messages.find(({ text }) => text.startsWith('PONYTAIL MODE'))?.text ?? '')
    const value = sizeOf(rig, level, first) - base
    yield { name: `first request at ${level}, over stock`, value, unit: 'tokens', note: `${rules} are the rules` }
  }

  const session = await openProject(rig, 'cache', { '.ponytail/state': 'full' })
  const requests = []
  for (const level of ['full', 'lite', 'off', 'ultra', 'ultra']) {
    await session.command(`/ponytail ${level}`)
    requests.push((await session.say(`turn ${requests.length}`)).first)
  }
  yield {
    name: 'cache misses over three changes of level',
    value: cacheBreaks(requests),
    note: 'target 0',
  }

  const walker = await openProject(rig, 'walk', { '.ponytail/state': 'full', 'a/b/c/main.js': '' })
  const { last } = await walker.say(
    'walk',
    ['a', 'b', 'c'].map((cd) => ({ tool: 'working_directory', args: { cd } })),
  )
  const copies = last.messages.filter(({ text }) => text.includes('PONYTAIL MODE ACTIVE')).length
  yield { name: 'copies of the rules after three changes of directory', value: copies, note: 'target 1' }

  const short = readFileSync(join(await vendored(rig), 'rules.md'), 'utf8')
  yield { name: 'the text of payload: rules', value: countTokens(short), unit: 'tokens' }
}

async function vendored(rig: Rig): Promise<string> {
  await (await openProject(rig, 'vendored', {})).command('/ponytail init --vendor')
  return join(rig.home.workspace, 'vendored', '.ponytail')
}

async function* speed(rig: Rig, stock: Rig, count: number): AsyncGenerator<Figure> {
  const [name, size] = [`skills-${count}`, `${DEPTH} deep, ${count} skills`]
  const ours = await openProject(rig, name, { '.ponytail/state': 'full', ...skillFiles('.ponytail', count) }, DEEP)
  // The stock host lists as many skills from its own folder, so that the difference is the plugin's.
  const theirs = await openProject(stock, name, skillFiles('.agents', count + 6), DEEP)

  const firstTurns = []
  for (const session of [ours, theirs]) {
    const start = performance.now()
    await session.say('hello')
    firstTurns.push(performance.now() - start)
  }
  const [first = 0, stockFirst = 0] = firstTurns
  yield { name: `first turn, ${size}`, value: first, unit: 'ms', note: `stock ${stockFirst.toFixed(0)}` }

  // Short turns, so that a change in the machine's load meets both hosts alike.
  const [withPlugin, without]: [number[], number[]] = [[], []]
  for (let round = 0; round < 60; round += 1) {
    withPlugin.push(...(await preparationTimes(rig, ours.id)))
    without.push(...(await preparationTimes(stock, theirs.id)))
  }
  const note = `stock ${median(without).toFixed(2)}${count === 200 ? '; target 0.3' : ''}`
  yield { name: `added to an unchanged step, ${size}`, value: median(withPlugin) - median(without), unit: 'ms', note }

  yield { name: `/ponytail status, ${size}`, value: await timeOf(() => ours.command('/ponytail status')), unit: 'ms' }
  const setLevel = (run: number) => ours.command(`/ponytail ${run % 2 ? 'lite' : 'full'}`)
  yield { name: `/ponytail <level>, ${size}`, value: await timeOf(setLevel), unit: 'ms' }
  const addSkill = (run: number) => {
    const folder = join(rig.home.workspace, name, '.ponytail', 'skills', `added-${run}`)
    writeFiles(folder, { 'SKILL.md': `---\nname: added-${run}\ndescription: New\n---\nText.` })
    return ours.command('/ponytail status')
  }
  yield { name: `status after a skill is added, ${size}`, value: await timeOf(addSkill, 5), unit: 'ms' }
}

export async function* measure(): AsyncGenerator<Figure> {
  await using rig = await boot({ plugins: ['ponytail-rules'], rows: [probe] })
  await using stock = await boot({ rows: [probe] })
  yield* tokens(rig, stock)
  for (const count of [0, 200, 1990]) yield* speed(rig, stock, count)
}
