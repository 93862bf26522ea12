import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { cacheBreaks, type ModelKind, PLUGINS, type Rig, toolNames, transcript } from '@dsh-lean/testkit'
import { expect, onTestFinished } from 'vitest'
import { ASK, bootMix, portable, PROJECT_RULE, SHOUT, unreachable, use } from './support.ts'

const STATUS = {
  'anchored-standard': '/anchor',
  'ask-powerful': '/ask-powerful',
  'max-compact': '/mc',
  'ponytail-rules': '/ponytail',
  'result-trim': '/trim',
  'skill-actions': '/skills',
}
const OWN_TOOL = { 'ask-powerful': 'ask_powerful_model', 'skill-actions': 'skill_run' }
const TASK = 'Fix the crash when a template holds {{ x }}'

const filesIn = (folder: string) => new Set(readdirSync(folder, { recursive: true }))
const firstRequest = async (rig: Rig, model: ModelKind) => (await (await rig.open({ model })).say('hello')).first

/** What a host that never had a plugin sends. */
export async function stockRequests() {
  await using rig = await bootMix([])
  const [flash, pro] = [await firstRequest(rig, 'flash'), await firstRequest(rig, 'pro')]
  return { tools: toolNames(flash), flash: portable(rig, flash), pro: portable(rig, pro) }
}

export async function switchAll(rig: Rig, plugins: string[], enabled: boolean) {
  for (const plugin of plugins) await rig.switchPlugin(plugin, enabled)
}

/** Switches the plugins on, takes one session through every main job, and switches them off. */
export async function expectGuarantees(rig: Rig, { plugins, model }: { plugins: string[]; model: ModelKind }, stock) {
  const has = (plugin: string) => plugins.includes(plugin)
  const { dshHome, workspace } = rig.home
  let isOn = true
  onTestFinished(() => switchAll(rig, isOn ? plugins : [], false))
  await switchAll(rig, plugins, true)
  const { bundles } = JSON.parse(readFileSync(join(dshHome, 'profiles/web/package.json'), 'utf8')).dsh.profile
  expect(bundles.filter((name) => name.startsWith('@dsh-lean/'))).toEqual(plugins.map((name) => `@dsh-lean/${name}`))
  const projectFiles = filesIn(workspace)

  const session = await rig.open({ agentPreset: has('anchored-standard') ? 'anchored-standard' : 'standard', model })
  await session.command('/permission read-only')
  const turn = await session.say(TASK, [
    use('bash', { command: 'touch made', description: 'Write outside the sandbox' }),
    use('job_list'),
    ...(has('ask-powerful') ? [use('ask_powerful_model', ASK)] : []),
    ...(has('skill-actions') ? [use('skill_run', SHOUT)] : []),
  ])
  const [opening, widened] = turn.requests
  const history = transcript(turn.last)

  // Each main job is done.
  expect(toolNames(opening).join() === 'bash,edit,read').toBe(has('anchored-standard'))
  expect(toolNames(widened).includes('mc_call')).toBe(has('max-compact'))
  expect(history.match(/PONYTAIL MODE ACTIVE/g)?.length ?? 0).toBe(Number(has('ponytail-rules')))
  expect(history.includes('Prompt ready')).toBe(has('ask-powerful'))
  expect(history.includes('HELLO')).toBe(has('skill-actions'))
  expect(history).not.toContain('secretSauce')

  // No capability is lost and none is gained.
  const tools = [...stock.tools, ...plugins.flatMap((name) => OWN_TOOL[name] ?? [])]
  expect(unreachable(widened, tools)).toEqual([])
  expect(toolNames(turn.last).filter((name) => !tools.includes(name) && !name.startsWith('mc_'))).toEqual([])
  expect(turn.results[1]).toContain('no background jobs')
  expect(existsSync(join(workspace, 'made'))).toBe(false)

  // Policy is there, and users' text stays text.
  expect(transcript(opening)).toContain(PROJECT_RULE)
  expect(transcript(widened)).toMatch(/file policy: read-only[^]*Approval policy/)
  for (const plugin of plugins) await session.command(STATUS[plugin])

  // The cache holds from the promotion on, and with every plugin across a restart too.
  if (plugins.length === PLUGINS.length) await rig.restart()
  const resumed = await session.say('go on')
  expect(cacheBreaks([...turn.requests.slice(has('anchored-standard') ? 1 : 0), resumed.first])).toBe(0)
  expect(filesIn(workspace)).toEqual(projectFiles)

  // Unloading is clean.
  await switchAll(rig, plugins, false)
  isOn = false
  expect(portable(rig, await firstRequest(rig, model))).toBe(stock[model])
  expect(toolNames((await session.say('and without them')).first).sort()).toEqual(stock.tools)
  expect(rig.host.complaints()).toEqual([])
}
