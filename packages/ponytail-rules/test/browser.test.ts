import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { boot, openPage, type Rig, type WebPage, writeFiles } from '@dsh-lean/testkit'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { levelIn, read, skillText, timesSent } from './support.ts'

let rig: Rig
beforeAll(async () => {
  rig = await boot({ plugins: ['ponytail-rules'] })
})
afterAll(() => rig.stop())

const chipOf = ({ page }: WebPage) => page.locator('.lean-ponytail-chip')
const levelOf = (web: WebPage) => () => chipOf(web).locator('b').allTextContents()
const cardOf = (web: WebPage) => () => web.card().innerText()

test('a new user opts in, runs a task from the / menu, picks a level on the chip and stops', async () => {
  await using web = await openPage(rig)
  const [{ page }, level, card] = [web, levelOf(web), cardOf(web)]
  expect(await level()).toEqual([])
  await web.send('/ponytail init')
  await expect.poll(card).toMatch(/This project is opted in.*once you reload the page/s)
  await expect.poll(level).toEqual(['full'])
  await web.screenshot('ponytail-init')

  await page.reload()
  const composer = page.locator('[data-composer-input][contenteditable=true]').last()
  await composer.pressSequentially('/pony')
  await page
    .getByRole('option')
    .filter({ hasText: /laziest solution/ })
    .click()
  const seen = rig.model.on('add a date picker', ['Used the date input.'])
  await page.keyboard.type('add a date picker')
  await page.keyboard.press('Enter')
  await page.getByText('Used the date input.').waitFor()
  expect([levelIn(seen[0]!), timesSent(seen[0]!)]).toEqual(['full', 1])

  const choice = page.getByRole('combobox', { name: 'Ponytail level' })
  await chipOf(web).click()
  await web.screenshot('ponytail-chip')
  await page.keyboard.press('Escape')
  await choice.selectOption('lite')
  await expect.poll(level).toEqual(['lite'])
  expect(read(rig.home.workspace, '.ponytail/state')).toBe('lite\n')
  writeFiles(rig.home.workspace, { '.ponytail/state': 'full' })
  await expect.poll(level).toEqual(['full'])

  await web.send('stop ponytail')
  await expect.poll(card).toMatch(/Switched off by your message\s+Ponytail is off for this project\.\s+\/ponytail on/)
  await expect.poll(level).toEqual(['off'])
  await web.screenshot('ponytail-stop')

  await choice.selectOption('ultra --session')
  await expect.poll(level).toEqual(['ultra'])
  const fontSize = () => chipOf(web).evaluate((chip) => getComputedStyle(chip).fontSize)
  await page.addStyleTag({ content: '* { --dsh-content-font-size-secondary: 17px !important }' })
  expect(await fontSize()).toBe('17px')

  await rig.restart({ meanwhile: () => rmSync(join(rig.home.workspace, '.ponytail'), { recursive: true }) })
  await page.reload()
  await expect.poll(level).toEqual(['ultra'])
  expect(web.errors).toEqual([])
})

test('in Chinese, cards fit a phone, and the Plugins page has the settings', async () => {
  writeFiles(rig.home.workspace, {
    'CLAUDE.md': 'You are a lazy senior developer.',
    '.ponytail/state': 'ulta',
    '.ponytail/rules.md': ' ',
    '.ponytail/skills/check/SKILL.md': skillText('check'),
    '.ponytail/skills/bad/SKILL.md': 'No frontmatter.',
  })
  await using web = await openPage(rig, { locale: 'zh-CN', colorScheme: 'dark' })
  const [{ page }, card] = [web, cardOf(web)]
  await page.getByRole('button', { name: '新建会话' }).first().click()
  // The new session's composer replaces the old one a moment later, and drops what was typed meanwhile.
  await vi.waitFor(async () => {
    const composer = page.locator('[data-composer-input][contenteditable=true]').last()
    await composer.fill('')
    await composer.pressSequentially('/pony')
    await page.getByRole('option').filter({ hasText: '极简代码规则' }).waitFor({ timeout: 3000 })
  }, 30_000)
  await web.send('/ponytail baseline lite')
  await expect.poll(card).toContain('基线已设为 lite')

  await page.setViewportSize({ width: 390, height: 800 })
  for (const [name, shown] of [
    ['status', /“ulta”不是级别.*其中没有规则.*第 1 行：第一行必须只有/s],
    ['skills', /ponytail-review\s+模型、用户\s+随包提供/],
  ] as const) {
    await web.send(`/ponytail ${name}`)
    await expect.poll(card).toMatch(shown)
    await web.screenshot(`ponytail-${name}-phone`)
    const overflowing = await web
      .card()
      .evaluate(
        (root) =>
          [root, ...root.querySelectorAll('.lean-scroll')].filter((box) => box.scrollWidth > box.clientWidth).length,
      )
    expect(overflowing).toBe(0)
  }

  await page.setViewportSize({ width: 1280, height: 1100 })
  await web.openPlugin('Ponytail 规则')
  const baseline = page.getByLabel('未启用的项目所用的级别')
  await expect.poll(() => baseline.locator('option:checked').innerText()).toBe('lite')
  await baseline.selectOption({ label: 'ultra' })
  await page.getByRole('button', { name: '保存', exact: true }).click()
  await page.getByText('已保存。').waitFor()
  await web.screenshot('ponytail-settings')
  const outside = await rig.open({ cwd: rig.home.userHome })
  expect(levelIn((await outside.say('outside')).first)).toBe('ultra')
  expect(web.errors).toEqual([])
})
