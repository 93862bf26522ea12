import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  boot,
  createHome,
  PLUGINS,
  cacheBreaks,
  runHeadless,
  toolNames,
  transcript,
  writeFiles,
} from '@dsh-lean/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { tarballs } from '../../src/tarballs.ts'
import { ASK, bootMix, MC_ON, portable, PROJECT, PROJECT_RULE, SHOUT, use, USER_FILES } from './support.ts'

test('all plugins on headless', async () => {
  const home = await createHome()
  onTestFinished(() => home.remove())
  writeFiles(home.userHome, USER_FILES)
  const options = { root: home.root, plugins: await tarballs(), config: MC_ON, files: PROJECT }
  const script = [use('ask_powerful_model', ASK), use('skill_run', SHOUT), 'all done']
  const { requests, output } = await runHeadless(options, 'Fix the parser', script)
  expect(output).toContain('all done')
  expect(toolNames(requests[0])).toContain('mc_call')
  for (const part of [PROJECT_RULE, 'PONYTAIL MODE ACTIVE', 'Prompt ready', 'HELLO']) {
    expect(transcript(requests[2])).toContain(part)
  }
  expect(cacheBreaks(requests)).toBe(0)
})

test('two profiles of one home share no setting and no preset', async () => {
  await using full = await bootMix(PLUGINS, { config: {} })
  const { root, dshHome } = full.home
  const some = await createHome({ root, profile: 'other', plugins: await tarballs(['max-compact']) })
  // A new profile has no web UI until its bundles name one.
  const manifestOf = (profile: string) => join(dshHome, 'profiles', profile, 'package.json')
  const [web, other] = ['web', some.profile].map((profile) => JSON.parse(readFileSync(manifestOf(profile), 'utf8')))
  other.dsh.profile.bundles = [
    ...web.dsh.profile.bundles.filter((name) => !name.includes('dsh-lean')),
    '@dsh-lean/max-compact',
  ]
  writeFileSync(manifestOf(some.profile), JSON.stringify(other))
  await using lean = await boot({ root, profile: some.profile })
  const request = async () => portable(lean, (await (await lean.open()).say('Fix the bug')).first)
  const before = await request()

  const session = await full.open()
  for (const line of [
    '/mc on',
    '/mc persona set Pirate.',
    '/mc preset clone standard shared',
    '/ponytail baseline ultra',
  ]) {
    await session.command(line)
  }
  expect(await request()).toBe(before)
  await expect(lean.open({ agentPreset: 'shared' })).rejects.toThrow('Unknown agent preset')
  const elsewhere = await lean.open()
  await elsewhere.command('/mc lazy off')
  expect(toolNames((await session.say('hello')).first)).toContain('mc_call')
})

test('sessions open and go on after every plugin is removed', async () => {
  await using rig = await bootMix(PLUGINS)
  const session = await rig.open({ agentPreset: 'anchored-standard' })
  await session.say('Fix the parser', ['Looking.'])
  const { last } = await session.say('shout', [use('ask_powerful_model', ASK), use('skill_run', SHOUT)])
  await rig.restart({
    async meanwhile() {
      await rig.home.plugin('remove', PLUGINS)
      rig.home.patch({})
    },
  })
  const { first } = await session.say('go on')
  const conversation = ({ messages }) => messages.filter(({ role }) => role !== 'system')
  expect(conversation(first).slice(0, conversation(last).length)).toEqual(conversation(last))
  expect(toolNames(first)).toHaveLength(31)
})
