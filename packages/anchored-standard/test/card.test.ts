import { boot, openPage, type Rig, toolNames } from '@dsh-lean/testkit'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { PLUGIN, READ, SPEC_TOOLS } from './helpers.ts'

let rig: Rig
beforeAll(async () => {
  rig = await boot({ plugins: [PLUGIN] })
})
afterAll(() => rig.stop())

test('a new user picks the preset under the card, sees a command typed during the turn, and changes a setting', async () => {
  await using web = await openPage(rig)
  const { page } = web
  await web.send('/anchor')
  await expect.poll(() => web.card().innerText()).toContain('not anchored')
  await page.getByRole('button', { name: /Standard mode/ }).click()
  await web.screenshot('anchor-picker')
  await page.getByText('Anchored Standard', { exact: true }).click()
  await expect.poll(() => web.card().innerText()).toContain('Waiting for the first message')

  const typed = Promise.withResolvers<string>()
  const seen = rig.model.on('The <img> tag crashes. Fix it.', [READ, () => typed.promise])
  await web.send('The <img> tag crashes. Fix it.')
  await expect.poll(() => seen.length).toBe(2)
  await web.send('/anchor')
  typed.resolve('Mended.')
  await page.getByText(/^Completed in/).waitFor()
  await expect.poll(() => web.card().innerText()).toContain('spec · promoted')
  expect(await web.card().locator('td').first().innerText()).toBe('The <img> tag crashes')
  expect(toolNames(seen[0])).toEqual(SPEC_TOOLS)
  await web.screenshot('anchor-en')

  await web.openPlugin('Anchored Standard')
  await page.getByLabel(/subagents/).click()
  await page.getByRole('button', { name: 'Save' }).click()
  await page.getByText('Saved.').waitFor()
  await expect.poll(() => rig.host.api.rpc(`dsh-lean/${PLUGIN}/settings`)).toMatchObject([{ value: true }])
  expect(web.errors).toEqual([])
})

test('in Chinese the menu, the preset and the card are Chinese, and the card outlasts a restart', async () => {
  // This is what "Set as new task default" does, which the README names.
  await rig.host.api.call('settings/update', { ns: 'agent-preset-registry', patch: { selectedDefault: PLUGIN } })
  await using web = await openPage(rig, { locale: 'zh-CN', colorScheme: 'dark' })
  const { page } = web
  await page
    .getByRole('button', { name: /^新.?会话/ })
    .first()
    .click()
  await page.getByRole('button', { name: /锚定标准模式/ }).waitFor()
  await page.locator('[data-composer-input]').fill('/anch')
  await page.getByText('查看或选择锚定标准模式会话的开场方式').waitFor()
  await web.send('写一个贪吃蛇游戏')
  await page.getByText('done', { exact: true }).waitFor()
  await web.send('/anchor')
  await expect.poll(() => web.card().innerText()).toContain('react · 已展开')

  await rig.restart()
  await page.goto(rig.host.url)
  await expect.poll(() => web.card().innerText()).toMatch(/react · 已展开[^]*开场工具/)
  await page.setViewportSize({ width: 390, height: 800 })
  await web.screenshot('anchor-zh')
  expect(web.errors).toEqual([])
})
