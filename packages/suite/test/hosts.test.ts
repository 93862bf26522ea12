import { mkdirSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import {
  boot,
  createHome,
  currentSystem,
  LATER_HOSTS,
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
import { use } from './mix/support.ts'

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
