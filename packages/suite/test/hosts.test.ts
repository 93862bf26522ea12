import { mkdirSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import {
  boot,
  cacheBreaks,
  createHome,
  currentSystem,
  type HomeOptions,
  lacking,
  LATER_HOSTS,
  type ModelRequest,
  PLUGINS,
  probe,
  type Rig,
  SHELL,
  toolNames,
  transcript,
  writeFiles,
} from '@dsh-lean/testkit'
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { drive } from '../src/hosts/driver.ts'
import { FILES, JOBS } from '../src/hosts/jobs.ts'
import { MC_ON, portable, PROJECT, use, USER_FILES } from './mix/support.ts'

let root: string
beforeAll(async () => {
  const home = await createHome({ plugins: PLUGINS, files: FILES })
  root = home.root
  return () => home.remove()
})

describe.each(Object.entries(LATER_HOSTS))('a host shaped like %s', (name, preload) => {
  let rig: Rig
  beforeAll(async () => {
    rig = await boot({ root, preload, rows: [probe], config: { 'anchored-standard': { subagents: true } } })
    return () => rig.stop()
  })

  async function openLazy(agentPreset?: string) {
    const session = await rig.open({ agentPreset })
    await session.command('/mc on')
    onTestFinished(() => session.command('/mc defaults').then(() => {}))
    return session
  }

  test.each(JOBS)('$plugin $name', async (job) => {
    await expect(job.run(drive(rig))).resolves.toBeUndefined()
  })

  test('a tool with a condition is offered only once that holds', async () => {
    const session = await openLazy()
    const search = { tool: 'mc_discover', args: { query: 'exit_plan_mode' } }
    const before = await session.say('Before planning', [search])
    expect(JSON.stringify(before.first.tools)).not.toContain('exit_plan_mode')
    expect(transcript(before.last)).not.toContain('{"name":"exit_plan_mode"')
    await session.command('/plan')
    expect(transcript((await session.say('While planning', [search])).last)).toContain('{"name":"exit_plan_mode"')
  })

  test('Code Mode is left as it is', async () => {
    expect(toolNames((await (await openLazy('ptc')).say('Run code')).first)).toEqual(['run_code'])
  })

  test.runIf(name !== '0.2.2')('an MCP server that loads on demand works under /mc on', async () => {
    const script = [use('mcp__docs__load_tools'), use('mcp__docs__lookup')]
    const { first, results } = await (await openLazy()).say('Look it up', script)
    expect(currentSystem(first)).toContain('lookup: Looks a word up.')
    expect(results).toEqual(['Loaded: mcp__docs__lookup.', 'The word is in the docs.'])
  })

  test('/mc follows a switch of model', async () => {
    const session = await openLazy()
    onTestFinished(() => session.use('flash'))
    expect(await session.command('/mc')).toContain('found tools join the list')
    await session.use('pro')
    expect(await session.command('/mc')).toContain('found tools run through mc_call')
  })

  test('/mc counts as superseded only the system text that is', async () => {
    const session = await openLazy()
    const superseded = async () =>
      Number(/Superseded system text\D+\d+\D+(\d+)/.exec(await session.command('/mc'))?.[1] ?? 0)
    await session.say('One')
    expect(await superseded()).toBe(0)
    await session.command('/mc persona set You are terse.')
    await session.say('Two')
    expect(await superseded()).toBeGreaterThan(0)
    // Where only the persona was sent again, only the old persona is counted.
    expect((await superseded()) < 100).toBe(name !== '0.2.2')
  })

  test("on Flash, an opening's tools keep their words under /mc on", async () => {
    const read = { tool: 'read', args: { file_path: 'notes.txt' } }
    await openLazy()
    const { requests } = await (await rig.open({ agentPreset: 'anchored-standard' })).say('Fix the cache', [read])
    expect(requests[0].tools).toHaveLength(3)
    expect(cacheBreaks(requests)).toBe(0)
  })

  test('a first message that may name a skill gets a whole request, not half an opening', async () => {
    const { first } = await (await rig.open({ agentPreset: 'anchored-standard' })).say('Fix the /health route')
    expect(toolNames(first)).toContain('grep')
    expect(first.system).toContain('Use the read tool')
  })

  test("a subagent's opening fits the task that its parent sent", async () => {
    const seen = rig.model.on('Write the exporter', [])
    await (
      await rig.open({ agentPreset: 'anchored-standard' })
    ).say('Fix it with help', [
      { tool: 'read', args: { file_path: 'notes.txt' } },
      { tool: 'subagent', args: { description: 'A part', prompt: 'Write the exporter' } },
      () =>
        expect
          .poll(() => seen)
          .toHaveLength(1)
          .then(() => 'done'),
    ])
    expect(toolNames(seen[0])).toEqual([SHELL, 'read', 'write'].sort())
  })

  test.skipIf(process.platform === 'win32')('a skill writes in the worktree that the session has entered', async () => {
    const [worktree, skill] = [join(root, `worktree-${name}`), join(rig.home.userHome, '.ponytail/skills/stamp')]
    mkdirSync(worktree)
    writeFiles(skill, {
      'manifest.yaml': `name: stamp
description: Leaves a mark
actions: [{ name: main, script: main.mjs }]
permissions: { file: { write: [.] } }`,
      'prompt.md': 'Leave a mark.',
      'main.mjs': "import { writeFileSync } from 'node:fs'\nwriteFileSync('mark', '')",
    })
    onTestFinished(() => rmSync(skill, { recursive: true }))
    const session = await rig.open()
    await session.command('/skills')
    const { results } = await session.say('Stamp the worktree', [
      { tool: 'working_directory', args: { cd: worktree } },
      { tool: 'skill_run', args: { skill: 'stamp' } },
    ])
    expect(results[1]).not.toContain('Error')
    expect(readdirSync(worktree)).toEqual(['mark'])
  })

  test('nothing is printed at the terminal', () => {
    expect(rig.host.complaints()).toEqual([])
  })
})

describe('a host that lacks features', () => {
  const MESSAGE = 'Fix the parser, and shout when it is done'
  /** For each plugin, the command that shows its status, and what that must name when the host lacks all of them. */
  const STATUS: Record<string, { command: string; needs: string[] }> = {
    'anchored-standard': {
      command: '/anchor',
      needs: ['systemPrompt.section', 'tools.restrict', 'agentPresets.register'],
    },
    'ask-powerful': { command: '/ask-powerful', needs: ['tools.register', 'fs.resolve'] },
    'max-compact': { command: '/mc', needs: ['systemPrompt.section', 'tools.schemas', 'tools.execute'] },
    'ponytail-rules': { command: '/ponytail status', needs: ['workingDirectory.get', 'skills.registerProvider'] },
    'result-trim': { command: '/trim', needs: [] },
    'skill-actions': { command: '/skills', needs: ['tools.register', 'skills.registerProvider'] },
  }
  const COMMON_NEEDS = ['sessionProjections.register', 'connection.fetch', 'configEditor.edit']
  const EVERYTHING = [
    ...COMMON_NEEDS,
    ...Object.values(STATUS).flatMap(({ needs }) => needs),
    ...['context', 'variable', 'assemble', 'tools', 'suppressRuntimeContext'].map((name) => `systemPrompt.${name}`),
    'skills.list',
    'sandbox.confine',
  ]

  /** A project, a user's skill and settings that give each plugin something to add to the request. */
  const bootBusy = (options: HomeOptions) => boot({ root, files: PROJECT, config: MC_ON, ...options })
  const requestOf = async (rig: Rig, agentPreset?: string) =>
    (await (await rig.open({ agentPreset })).say(MESSAGE)).first

  let stock: { request: ModelRequest; text: string }
  beforeAll(async () => {
    await using rig = await bootBusy({ disable: PLUGINS })
    writeFiles(rig.home.userHome, USER_FILES)
    const request = await requestOf(rig)
    stock = { request, text: portable(rig, request) }
  })

  test('all of them: the request is the stock one, and each status names what its plugin misses', async () => {
    await using rig = await bootBusy({ preload: lacking(EVERYTHING) })
    expect(portable(rig, await requestOf(rig))).toBe(stock.text)
    const session = await rig.open()
    for (const plugin of PLUGINS) {
      const { command, needs } = STATUS[plugin]
      const named = (await session.command(command)).match(/(?<=This DSH lacks )[\w.]+/g)
      expect(named).toEqual(expect.arrayContaining([...COMMON_NEEDS, ...needs]))
    }
    expect(rig.host.complaints().filter((line) => !line.includes('This DSH lacks'))).toEqual([])
  })

  test('only the tool mask: no tool is hidden, and what needs no mask goes on', async () => {
    await using rig = await bootBusy({ preload: lacking(['tools.restrict']) })
    const request = await requestOf(rig, 'anchored-standard')
    expect(request.tools.filter(({ name }) => name !== 'ask_powerful_model')).toEqual(stock.request.tools)
    expect(request.system).toContain('You are a coding agent')
    expect(request.system + transcript(request)).toContain('PONYTAIL MODE')
    expect(transcript(request)).toContain('Repeat what the script prints.')
    const session = await rig.open()
    for (const command of ['/mc', '/anchor', '/skills']) {
      expect(await session.command(command)).toContain('This DSH lacks tools.restrict')
    }
  })
})
