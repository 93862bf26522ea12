import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { boot, countTokens, evaluate, overhead, probe, type Rig, writeFiles } from '@dsh-lean/testkit'
import { type Figure, median, timeOf } from '../figures.ts'

const MESSAGE =
  'The nightly import failed again after the schema change. Look at `jobs/import.ts`, tell me what broke, 然后写一份简短的说明, and then prepare the topic 7 summary for the team.'

/** Three keywords each; every fifth also has a regular expression. */
function writeSkills(rig: Rig, count: number): void {
  for (let index = 0; index < count; index += 1) {
    const words = [`topic ${index} summary`, `job${index}`, `任务${index}号`]
    const patterns = index % 5 === 0 ? [String.raw`\b(close|open) T${index}-\d+`] : []
    writeFiles(join(rig.home.userHome, '.ponytail/skills', `skill-${index}`), {
      'manifest.yaml': JSON.stringify({
        name: `skill-${index}`,
        description: `Job ${index}`,
        trigger: { words, patterns },
      }),
      'prompt.md': `Do job ${index}.`,
    })
  }
}

/** Timed inside the host, through the service that answers for each message. */
async function matchTime(rig: Rig, id: string, message: string, pauseMs = 0): Promise<number> {
  const times = await evaluate(
    rig,
    async (ctx, arg) => {
      const agent = ctx
        .get('agents')
        ?.list()
        .find((candidate) => candidate.id === arg.id)
      const taken: number[] = []
      for (let run = 0; agent && run < (arg.pauseMs ? 9 : 101); run += 1) {
        if (arg.pauseMs) await new Promise((resolve) => setTimeout(resolve, arg.pauseMs))
        const start = performance.now()
        if (!ctx.get('leanSkillActions')?.wouldActivate(agent, arg.message)) throw new Error('nothing matched')
        taken.push(performance.now() - start)
      }
      return taken
    },
    { id, message, pauseMs },
  )
  return median(times)
}

async function* tokens(rig: Rig): AsyncIterable<Figure> {
  const firstRequest = async (message: string) => (await (await rig.open()).say(message)).first
  const none = await firstRequest('hello')
  await (await rig.open()).command('/skills init daily-report --user')
  const one = await firstRequest('hello')
  const catalog = countTokens(one.messages.find(({ text }) => text.includes('<available_skills>'))?.text ?? '')
  const added = overhead(one, 'hello') - overhead(none, 'hello')
  yield {
    name: "fixed overhead beside the host's skill catalog",
    value: added - catalog,
    unit: 'tokens',
    note: 'target 150',
  }
  yield { name: "the host's catalog message, with one entry", value: catalog, unit: 'tokens' }
  const note = (await firstRequest('daily report')).messages.find(({ text }) => text.startsWith('<skill name'))
  yield { name: 'activating the daily report', value: countTokens(note?.text ?? ''), unit: 'tokens' }
}

async function* startUp(rig: Rig): AsyncIterable<Figure> {
  const folder = join(rig.home.userHome, '.ponytail/skills/empty')
  writeFiles(folder, {
    'manifest.yaml': 'name: empty\ndescription: Nothing\nactions: [{ name: main, script: main.mjs }]',
    'prompt.md': 'Nothing.',
    'main.mjs': '',
  })
  const session = await rig.open()
  const run = () => session.command('/skills run empty')
  yield { name: 'first run of a host, which loads and tries the sandbox', value: await timeOnce(run), unit: 'ms' }
  const confined = await timeOf(run)
  const bare = await timeOf(() => promisify(execFile)(process.execPath, [join(folder, 'main.mjs')]))
  yield { name: '/skills run of an empty Node script, end to end', value: confined, unit: 'ms' }
  yield {
    name: 'sandbox start-up: the same, less the bare script',
    value: confined - bare,
    unit: 'ms',
    note: 'target 150',
  }
}

/** A grant on the whole project costs a search for links and nested repositories, and a question to git. */
async function* wideGrant(rig: Rig): AsyncIterable<Figure> {
  const cwd = join(rig.home.root, 'project')
  const files = Array.from({ length: 5000 }, (_, index): [string, string] => [`src/${index % 100}/${index}.ts`, ''])
  writeFiles(cwd, Object.fromEntries(files))
  await promisify(execFile)('git', ['init', '--quiet'], { cwd })
  writeFiles(join(rig.home.userHome, '.ponytail/skills/wide'), {
    'SKILL.md': '---\nname: wide\ndescription: Nothing\n---\nNothing.',
    'manifest.yaml': 'actions: [{ name: main, script: main.mjs }]\npermissions: { file: { write: [.] } }',
    'main.mjs': '',
  })
  const session = await rig.open({ cwd })
  const value = await timeOf(() => session.command('/skills run wide'))
  yield { name: '/skills run of an empty Node script that may write a repository of 5,000 files', value, unit: 'ms' }
}

async function* matching(rig: Rig, count: number): AsyncIterable<Figure> {
  writeSkills(rig, count)
  const skills = `${count.toLocaleString('en')} skills`
  yield { name: `first load of ${skills}`, value: await timeOnce(() => rig.open()), unit: 'ms' }
  const session = await rig.open()
  const time = (message: string, pauseMs?: number) => matchTime(rig, session.id, message, pauseMs)
  const note = count === 1000 ? 'target 2' : undefined
  yield { name: `matching a message against ${skills}`, value: await time(MESSAGE), unit: 'ms', note }
  yield { name: `  a message 100 times as long`, value: await time(`${MESSAGE}\n`.repeat(100)), unit: 'ms' }
  yield { name: '  with the look for edited files, once a message', value: await time(MESSAGE, 300), unit: 'ms' }
}

async function timeOnce(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export async function* measure(): AsyncIterable<Figure> {
  await using rig = await boot({ plugins: ['skill-actions'], rows: [probe] })
  yield* tokens(rig)
  yield* startUp(rig)
  yield* wideGrant(rig)
  for (const count of [100, 1000]) yield* matching(rig, count)
}
