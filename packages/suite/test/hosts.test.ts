import { rmSync } from 'node:fs'
import {
  boot,
  catalogServer,
  createHome,
  type Form,
  FORMS,
  lastResult,
  openPage,
  PLUGINS,
  prefixOf,
  probe,
  reshape,
  reshapePage,
  toolNames,
  transcript,
  writeFiles,
} from '@dsh-lean/testkit'
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { drive, type Driver } from '../src/hosts/driver.ts'
import { FILES, JOBS } from '../src/hosts/jobs.ts'

let root: string
beforeAll(async () => {
  const home = await createHome({ plugins: PLUGINS, files: FILES })
  root = home.root
  return () => home.remove()
})

const allBut = (form: Form) => FORMS.filter((other) => other !== form)
const HOSTS: [string, Form[]][] = [
  ...FORMS.map((form): [string, Form[]] => [form, [form]]),
  ['every form of 0.2.2', allBut('tool-step')],
  ['every form of the newest', allBut('tool-set')],
]

const onDemand = catalogServer('docs', [
  { name: 'load_tools', description: 'Add tools to your tool list.', inputSchema: { type: 'object' } },
  { name: 'search', description: 'Search the docs.', inputSchema: { type: 'object' } },
])

describe.each(HOSTS)('the host reshaped: %s', (_, forms) => {
  const hasSteps = forms.includes('tool-set') || forms.includes('tool-step')
  const only = (isMet: boolean, define: () => void) => isMet && define()
  let driver: Driver
  beforeAll(async () => {
    const { preload, config } = reshape(...forms)
    const clones = forms.includes('preset-registry') ? [{ id: 'my-anchor', from: 'anchored-standard' }] : []
    const rig = await boot({
      root,
      preload,
      config: { ...config, 'max-compact': { presets: clones } },
      rows: hasSteps ? [probe, onDemand.row] : [probe],
    })
    driver = await drive(rig)
    return () => rig.stop()
  })

  async function lazily(preset?: string) {
    const chat = await driver.open(preset)
    await chat.command('/mc on')
    onTestFinished(() => chat.command('/mc defaults').then(() => {}))
    return chat
  }

  test.each(JOBS)('$plugin $name', async (job) => {
    await expect(job.run(driver)).resolves.toBeUndefined()
  })

  only(forms.includes('preset-registry'), () => {
    test("a clone of another plugin's preset is there after the start", async () => {
      const { first } = await (await driver.open('my-anchor')).say('Fix the clone')
      expect(first.tools).toHaveLength(3)
    })
  })

  only(forms.includes('session-log'), () => {
    test('Code Mode keeps skill_run across a restart', async () => {
      const folder = `${driver.rig.home.userHome}/.ponytail/skills/noop`
      const manifest = { name: 'noop', description: 'Nothing', actions: [{ name: 'main', script: 'main.mjs' }] }
      writeFiles(folder, { 'manifest.yaml': JSON.stringify(manifest), 'prompt.md': 'Nothing.', 'main.mjs': '' })
      onTestFinished(() => rmSync(folder, { recursive: true }))
      const chat = await driver.open('code')
      await chat.command('/skills')
      const { first } = await chat.say('one')
      expect(first.system).toContain('skill_run')
      await driver.rig.restart()
      expect(prefixOf((await chat.say('two')).first)).toBe(prefixOf(first))
    })
  })

  only(hasSteps, () => {
    test('a tool with a condition is offered only once that holds', async () => {
      const chat = await lazily()
      const search = { tool: 'mc_discover', args: { query: 'exit_plan_mode' } }
      const before = await chat.say('before planning', [search])
      expect(JSON.stringify(before.first.tools)).not.toContain('exit_plan_mode')
      expect(lastResult(before.last)).not.toContain('{"name":"exit_plan_mode"')
      await chat.command('/plan')
      expect(transcript((await chat.say('while planning', [search])).last)).toContain('{"name":"exit_plan_mode"')
    })

    test("an MCP server's loader stays listed, and its other tools do not", async () => {
      const { first } = await (await lazily()).say('load them')
      expect(toolNames(first).filter((name) => name.startsWith('mcp__'))).toEqual(['mcp__docs__load_tools'])
    })

    test('Code Mode is left as it is', async () => {
      const { first } = await (await lazily('code')).say('run code')
      expect(toolNames(first)).toEqual(['run_code'])
    })

    test('a first message that may name a skill gets a whole request, not half an opening', async () => {
      const { first } = await (await driver.open('anchored-standard')).say('Fix the /health route')
      expect(toolNames(first)).toContain('grep')
      expect(first.system).toContain('Use the read tool')
    })
  })
})

test('the chip and the cards render from the props of later hosts', async () => {
  await using rig = await boot({ root })
  await using web = await openPage(rig)
  const bundles = await reshapePage(web)
  await web.page
    .getByRole('button', { name: /^New Session$/i })
    .first()
    .click()

  await web.send('/ponytail ultra --session')
  await expect.poll(() => web.page.locator('.lean-dock').innerText()).toContain('ultra')
  await expect.poll(() => web.page.locator('.lean-ponytail-chip').innerText()).toContain('ultra')

  rig.model.on('Ask for me', [{ tool: 'ask_powerful_model', args: { question: 'Why?' } }])
  await web.send('Ask for me')
  await web.card().getByRole('button', { name: /^Copy/ }).first().waitFor()
  expect(await web.page.locator('.lean-dock').count()).toBe(0)
  expect(bundles).toHaveLength(PLUGINS.length)
  expect(web.errors).toEqual([])
})
