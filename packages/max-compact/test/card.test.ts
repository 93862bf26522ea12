import { fiveServers, openPage } from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import { call, discover, LAZY, sharedRig } from './support.ts'

const rig = sharedRig({ ...LAZY, diet: true }, { rows: fiveServers() })

test.each([
  { locale: 'en-US', colorScheme: 'light', saved: /9\d% saved/, hits: /\d+% of [\d,]+ input tokens/, filter: 'Filter' },
  { locale: 'zh-CN', colorScheme: 'dark', saved: /节省 9\d%/, hits: /命中 \d+%/, filter: '筛选' },
] as const)('the cards in $locale, $colorScheme', async ({ saved, hits, filter, ...look }) => {
  await using web = await openPage(rig(), look)
  const { page } = web
  const shot = (name: string, target?) => web.screenshot(`mc-${name}-${look.colorScheme}`, target)
  const cardText = () => web.card().innerText()
  await page
    .getByRole('button', { name: /^(New Session|新会话|新建会话)$/i })
    .first()
    .click()

  await web.send('/mc')
  await expect.poll(cardText).toMatch(saved)
  await shot('blank')

  await web.send('/mc lazy list')
  await web.card().getByRole('searchbox', { name: filter }).focus()
  await page.keyboard.type('memory graph')
  await expect
    .poll(() => web.card().locator('tbody tr').allInnerTexts())
    .toEqual([expect.stringContaining('read_graph')])
  await page.keyboard.press('Tab')
  expect(await web.card().locator('.lean-scroll:focus').count()).toBe(1)

  const message = `What do you know? (${look.locale})`
  rig().model.on(message, [
    discover('search the knowledge graph'),
    call('mcp__memory__search_nodes', { query: '<b>Ada</b>' }),
    'Nothing yet.',
  ])
  await web.send(message)
  const row = page.locator('.lean-call')
  await expect.poll(() => row.innerText()).toMatch(/mcp__memory__search_nodes.*"<b>Ada<\/b>"/s)
  await row.locator('summary').press('Enter')
  await expect.poll(() => row.innerText()).toContain('"entities"')
  await shot('call')

  await web.send('/mc status')
  await expect.poll(cardText).toMatch(hits)
  expect(await cardText()).toContain('mcp__notion__*')
  await shot('status', web.card())
  expect(web.errors).toEqual([])
})
