import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { boot, openPage, writeFiles } from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import { skillText } from './support.ts'

test.each([
  { locale: 'en-US', colorScheme: 'light', optedIn: 'This project is opted in', status: 'Ponytail level: lite' },
  { locale: 'zh-CN', colorScheme: 'dark', optedIn: '本项目已启用', status: 'Ponytail 级别：lite' },
] as const)('the chip follows the level, and replies are cards: $locale', async ({ optedIn, status, ...look }) => {
  await using rig = await boot({ plugins: ['ponytail-rules'] })
  await using web = await openPage(rig, look)
  const chip = () => web.page.locator('.lean-ponytail-chip').allTextContents()
  const card = () => web.card().textContent()
  expect(await chip()).toEqual([])

  await web.send('/ponytail init')
  await expect.poll(card).toContain(optedIn)
  await expect.poll(chip).toEqual(['Ponytail full'])
  await web.send('/ponytail lite')
  await expect.poll(chip).toEqual(['Ponytail lite'])

  writeFiles(rig.home.workspace, {
    'CLAUDE.md': 'You are a lazy senior developer.',
    '.ponytail/skills/check/SKILL.md': skillText('check', 'use when: reviewing'),
  })
  await web.send('/ponytail status')
  await expect.poll(card).toContain(status)
  await web.screenshot(`ponytail-status-${look.locale}-${look.colorScheme}`)

  await web.send('stop ponytail')
  await expect.poll(chip).toEqual(['Ponytail off'])
  await web.send('/ponytail ultra --session')
  await web.send('/ponytail skills')
  await expect.poll(card).toContain('ponytail-review')
  await web.screenshot(`ponytail-skills-${look.locale}-${look.colorScheme}`)

  await rig.restart({ meanwhile: () => rmSync(join(rig.home.workspace, '.ponytail'), { recursive: true }) })
  await web.page.reload()
  await expect.poll(chip).toEqual(['Ponytail ultra'])
  expect(web.errors).toEqual([])
})

test('the chip of a stored session waits for the host to load it', async () => {
  await using rig = await boot({ plugins: ['ponytail-rules'], files: { '.ponytail/state': 'lite' } })
  const session = await rig.open()
  await session.say('hello')
  await rig.restart()
  const chip = rig.host.api.rpc('/dsh-lean.ponytail-rules/chip', session.id)
  await setTimeout(200)
  await session.say('again')
  expect(await chip).toMatchObject({ level: 'lite' })
})
