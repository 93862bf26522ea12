import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { boot, type Rig } from '@dsh-lean/testkit'
import { afterAll, beforeAll, expect, test } from 'vitest'
import {
  FULL,
  levelIn,
  nextLevel,
  nextRequest,
  PACKAGED_SKILLS,
  project,
  read,
  saveSettings,
  skillsIn,
  timesSent,
} from './support.ts'

let rig: Rig
beforeAll(async () => {
  const config = { 'max-compact': { ponytailDefault: 'lite' } }
  rig = await boot({ plugins: ['anchored-standard', 'max-compact', 'ponytail-rules', 'skill-actions'], config })
})
afterAll(() => rig.stop())

test('an anchored opening gets nothing, and the next request everything', async () => {
  const { session } = await project(rig, FULL, { agentPreset: 'anchored-standard' })
  expect(await session.command('/ponytail')).toContain('The rules follow the anchored opening')
  const opening = await nextRequest(session)
  expect([timesSent(opening), skillsIn(opening)]).toEqual([0, []])
  const next = await nextRequest(session)
  expect([levelIn(next), timesSent(next), skillsIn(next)]).toEqual(['full', 1, PACKAGED_SKILLS])
})

test("/mc pt sets a session's level, which a reload keeps; ponytailDefault yields to any baseline set here", async () => {
  const [{ root, session }, outside] = [await project(rig, FULL), await project(rig)]
  await session.command('/mc pt Ultra')
  expect(await session.command('/mc pt')).toMatch(
    /Level: ultra, from this session\nBaseline: lite, from ponytailDefault/,
  )
  expect(await session.command('/mc pt skills')).toContain('ponytail-review')
  expect(await session.refusal('/mc pt loud')).toContain('"loud" is not a level')
  expect([await nextLevel(session), await nextLevel(outside.session)]).toEqual(['ultra', 'lite'])

  await saveSettings(rig, { baseline: 'off' })
  expect([await nextLevel(session), read(root, '.ponytail/state')]).toEqual(['ultra', 'full\n'])
  expect(await nextLevel(outside.session)).toBe('off')
  await outside.session.command('/mc pt default full')
  expect(await nextLevel(outside.session)).toBe('full')
})

test.each([
  ['ultra', { '.ponytail/.gitkeep': '' }],
  ['full', {}],
])('/skills init, and deleting that skill, leave the level at %s', async (level, files) => {
  await saveSettings(rig, { defaultMode: 'ultra', baseline: 'full' })
  const { root, session } = await project(rig, files)
  await session.command('/skills init report')
  expect(await nextLevel(session)).toBe(level)
  rmSync(join(root, '.ponytail/skills/report'), { recursive: true })
  expect(await nextLevel(session)).toBe(level)
})

test('rules that max-compact trims or hides are not sent another way, and status tells which', async () => {
  await saveSettings(rig, { placement: 'section' })
  const { session } = await project(rig, { '.ponytail/rules.md': 'Keep this. Drop that.' })
  await session.command('/mc on')
  await session.command('/mc section trim ponytail "PONYTAIL MODE" "Keep this"')
  const trimmed = await nextRequest(session)
  expect(trimmed.system).toContain('Keep this.')
  expect([timesSent(trimmed), timesSent(trimmed, 'Drop that.')]).toEqual([1, 0])
  expect(await session.command('/ponytail')).not.toContain('not reaching')

  await session.command('/mc section hide ponytail')
  const hidden = await project(rig, FULL)
  expect(timesSent(await nextRequest(hidden.session))).toBe(0)
  expect(await hidden.session.command('/ponytail')).toContain('The rules are not reaching the model')
})
