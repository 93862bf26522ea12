import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { prefixChanges, toolNames, transcript } from '@dsh-lean/testkit'
import { expect } from 'vitest'
import { ASK, bootMix, MC_ON, portable, PROJECT_RULE, reachable, SHOUT, use } from './support.ts'

const STATUS = {
  'anchored-standard': '/anchor',
  'ask-powerful': '/ask-powerful',
  'max-compact': '/mc',
  'ponytail-rules': '/ponytail',
  'skill-actions': '/skills',
}
const OWN_TOOL = { 'ask-powerful': 'ask_powerful_model', 'skill-actions': 'skill_run' }
const TASK = 'Fix the crash when a template holds {{ x }}'

const filesIn = (folder: string) => new Set(readdirSync(folder, { recursive: true }))

export async function stockRequest() {
  await using rig = await bootMix([])
  const { first } = await (await rig.open()).say('hello')
  return { tools: toolNames(first), body: portable(rig, first) }
}

/** One session through every main job, a restart and an unload, checking what each plugin promises. */
export async function expectGuarantees(plugins: string[], stock: { tools: string[]; body: string }) {
  const has = (plugin: string) => plugins.includes(plugin)
  await using rig = await bootMix(plugins)
  const { dshHome, workspace } = rig.home
  const manifest = JSON.parse(readFileSync(join(dshHome, 'profiles/web/package.json'), 'utf8'))
  expect(manifest.dsh.profile.bundles.slice(-plugins.length)).toEqual(plugins.map((name) => `@dsh-lean/${name}`))
  const projectFiles = filesIn(workspace)

  const session = await rig.open({ agentPreset: has('anchored-standard') ? 'anchored-standard' : 'standard' })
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
  expect(new Set(reachable(widened))).toEqual(
    new Set([...stock.tools, ...plugins.flatMap((name) => OWN_TOOL[name] ?? [])]),
  )
  expect(turn.results[1]).toContain('no background jobs')
  expect(existsSync(join(workspace, 'made'))).toBe(false)

  // Policy is there, and users' text stays text.
  expect(transcript(opening)).toContain(PROJECT_RULE)
  expect(transcript(widened)).toMatch(/file policy: read-only[^]*Approval policy/)
  for (const plugin of plugins) await session.command(STATUS[plugin])

  // The log opens after a restart, and the prefix changes only at the promotion.
  await rig.restart()
  const resumed = await session.say('go on')
  expect(transcript(resumed.first).startsWith(history)).toBe(true)
  expect(prefixChanges([...turn.requests.slice(has('anchored-standard') ? 1 : 0), resumed.first])).toBe(0)
  expect(filesIn(workspace)).toEqual(projectFiles)
  expect(rig.host.log().trim().split('\n')).toHaveLength(1)

  // Unloading is clean.
  const body = async () => portable(rig, (await (await rig.open()).say('hello')).first)
  await rig.patchUntil(
    { config: has('max-compact') ? MC_ON : {}, disable: plugins },
    async () => (await body()) === stock.body,
  )
  expect(toolNames((await session.say('and without them')).first)).toEqual(stock.tools)
}

export function pairsOf(plugins: string[]): string[][] {
  return plugins.flatMap((first, index) => plugins.slice(index + 1).map((second) => [first, second]))
}
