import { boot, openPage, type Rig, writeFiles } from '@dsh-lean/testkit'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { PLUGIN } from './helpers.ts'

let rig: Rig
beforeAll(async () => {
  rig = await boot({ plugins: [PLUGIN] })
  // The way that the README gives to make it the default.
  await rig.restart({
    meanwhile: () => writeFiles(rig.home.dshHome, { 'settings.yaml': `agent-presets:\n  default: ${PLUGIN}\n` }),
  })
})
afterAll(() => rig.stop())

test.each([
  ['en-US', 'light', 'The <img> tag crashes. Fix it.', 'Waiting for the first message', 'spec · promoted'],
  ['zh-CN', 'dark', '写一个贪吃蛇游戏', '等待首条消息', 'react · 已展开'],
] as const)('/anchor is a card in %s, %s', async (locale, colorScheme, message, before, after) => {
  await using web = await openPage(rig, { locale, colorScheme })
  await web.send('/anchor')
  await expect.poll(() => web.card().innerText()).toContain(before)
  await web.screenshot(`anchor-blank-${locale}`)

  await web.send(message)
  await web.page.getByText('done', { exact: true }).waitFor()
  await web.send('/anchor')
  await expect.poll(() => web.card().innerText()).toContain(after)
  expect(await web.card().locator('td').first().innerText()).toBe(message.split('.')[0])
  await web.screenshot(`anchor-${locale}`)
  expect(web.errors).toEqual([])
})
