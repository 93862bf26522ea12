import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { boot, openPage, type Rig, type WebPage } from '@dsh-lean/testkit'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { call, numberedLines, statusAfter, storedBy } from './fixtures/asking.ts'
import { awsSecret, deepSeekKey, password } from './fixtures/secrets.ts'

let rig: Rig
beforeAll(async () => {
  const code = (lines: number) => numberedLines(lines, '  await orders.charge(payment) // step')
  const files = {
    'src/payments/webhook.ts': code(140),
    'src/payments/ledger.ts': code(90),
    'src/config.ts': `export const apiKey = '${deepSeekKey()}'\n${code(23)}`,
    'logs/worker.log': numberedLines(900, 'retrying delivery'),
    'deploy/compose.yml': `services:\n  db:\n    url: postgres://shop:${password}@db:5432/shop\n    check: ${password}\n    stamp: ${awsSecret}\n`,
    '.env': 'MODE=test\n',
  }
  rig = await boot({ plugins: ['ask-powerful'], files })
})
afterAll(() => rig.stop())

const stuck = (question: string) =>
  call({
    question,
    files: [
      { path: 'src/payments/webhook.ts', start: 42, end: 118 },
      ...['src/payments/ledger.ts', 'src/config.ts', 'logs/worker.log', '.env'].map((path) => ({ path })),
    ],
    output: 'patch',
  })

const folder = () => join(rig.home.dshHome, 'dsh-lean', 'web', 'ask-powerful')
const newestFile = () => join(folder(), readdirSync(folder()).toSorted().at(-1) ?? '')
const stored = () => readFileSync(newestFile(), 'utf8')

const button = (web: WebPage, name: string) => web.card().getByRole('button', { name, exact: true })
const shown = (web: WebPage) => expect.poll(() => web.card().innerText())
// Windows puts CRLF on the clipboard.
const clipboard = async ({ page }: WebPage) =>
  (await page.evaluate(() => Clipboard.prototype.readText.call(realClipboard))).replaceAll('\r\n', '\n')

declare const realClipboard: Clipboard

/** Keeps hold of the clipboard, so that it can be read after a test has hidden it from the card. */
async function open(options?: Parameters<typeof openPage>[1]): Promise<WebPage> {
  const web = await openPage(rig, options)
  await web.page.evaluate(() => Object.assign(globalThis, { realClipboard: navigator.clipboard }))
  return web
}

test("the tool's card shows what the prompt holds, and copies and downloads it exactly", async () => {
  await using web = await open({ deviceScaleFactor: 2 })
  rig.model.on('Ask a stronger model', [
    stuck('Why is a customer charged twice when the payment webhook is retried?'),
    'The prompt is ready. Paste the answer here.',
  ])
  await web.send('Ask a stronger model')
  await web.page.getByText('Paste the answer here').waitFor()

  await shown(web).toContain(`${stored().length.toLocaleString('en')} characters`)
  const rows = await web.card().locator('tbody tr').allInnerTexts()
  expect(rows.map((row) => row.replace(/\s+/g, ' ').trim())).toEqual([
    'src/payments/webhook.ts 42–118',
    'src/payments/ledger.ts 1–90',
    'src/config.ts 1–24',
    'logs/worker.log 1–400 Cut at maxSnippetLines',
    '.env Left out a credential file',
  ])
  await shown(web).toMatch(/1 secret removed[^]*Removed deepseek · src\/config\.ts:1/)
  await web.screenshot('ask-powerful-card', web.card())

  await button(web, 'Copy').click()
  await shown(web).toContain('Copied.')
  expect(await clipboard(web)).toBe(stored())
  const [download] = await Promise.all([web.page.waitForEvent('download'), button(web, 'Download').click()])
  expect(download.suggestedFilename()).toBe('prompt-1.md')
  expect(readFileSync(await download.path(), 'utf8')).toBe(stored())

  await web.send('/ask-powerful')
  await shown(web).toMatch(/^\/ask-powerful #1\s+Why is a customer[^]*logs\/worker\.log/)
  await web.screenshot('ask-powerful-light-en')

  rmSync(newestFile())
  await web.page.reload()
  await shown(web).toContain('no longer available')
  expect(web.errors).toEqual([])
})

test('in a blank session, with no clipboard API, the card still copies, and markup stays text', async () => {
  await using web = await open({ colorScheme: 'dark' })
  await web.page.evaluate(() => Object.defineProperty(navigator, 'clipboard', { value: undefined }))
  const task = 'Why is <img src=x> escaped in {{ view }}? 中文 😀'
  await web.send(`/ask-powerful ${task}`)
  await shown(web).toContain(task)
  await button(web, 'Copy').click()
  await shown(web).toContain('Copied.')
  expect(await clipboard(web)).toBe(stored())

  await web.page.evaluate(() => Object.assign(document, { execCommand: () => false }))
  await button(web, 'Copy').click()
  await shown(web).toContain('The browser blocked copying')
  await expect.poll(() => web.page.evaluate(() => getSelection()?.toString().trim())).toBe(stored().trim())
  await web.screenshot('ask-powerful-dark-en')

  await web.send('/ask-powerful And a second task')
  await shown(web).toContain('#2')
  await web.send('/ask-powerful --list')
  await shown(web).toContain('#2 And a second task')
  await web.card().getByText(`#1 ${task}`).click()
  await button(web, 'Copy').waitFor()
  await web.screenshot('ask-powerful-list')
  expect(web.errors).toEqual([])
})

test('at 390 px, the user removes a doubtful value and puts a removed one back, and neither is stored', async () => {
  await using web = await open()
  await web.send(`/ask-powerful Is ${awsSecret} right for @deploy/compose.yml ?`)
  await shown(web).toMatch(
    /1 secret removed · 1 to check[^]*Check this Key · Task:1; deploy\/compose\.yml:5[^]*Removed Password · deploy\/compose\.yml:3–4/,
  )
  await web.screenshot('ask-powerful-review')
  await web.page.setViewportSize({ width: 390, height: 800 })

  await button(web, 'Remove').click()
  await shown(web).toContain('2 secrets removed')
  await button(web, 'Put back').last().click()
  await shown(web).toContain('In the prompt Password')
  await button(web, 'Copy').click()
  await shown(web).toContain('Copied.')
  expect(await clipboard(web)).toBe(stored().replaceAll('[REDACTED:password-2]', password))
  for (const value of [password, awsSecret]) expect(storedBy(rig)).not.toContain(value)
  expect(await web.card().evaluate((card) => card.scrollWidth - card.clientWidth)).toBe(0)
  await web.screenshot('ask-powerful-390')

  await button(web, 'Preview').click()
  const marks = ['[REDACTED:key-1]', password, password, '[REDACTED:key-1]']
  expect(await web.card().locator('pre mark').allInnerTexts()).toEqual(marks)
  await button(web, 'Remove').click()
  await shown(web).not.toContain(password)
  expect(web.errors).toEqual([])
})

test('a card says that it cannot connect and recovers, and the Plugins page sets the limits', async () => {
  await using web = await open()
  await web.page.route('**/ask-powerful/prompt', (route) => route.abort())
  await web.send('/ask-powerful Why @deploy/compose.yml ?')
  await shown(web).toContain('Cannot connect to DSH')
  await web.page.unrouteAll()
  await shown(web).toContain('1 secret removed')

  await web.openPlugin('Ask Powerful')
  await web.page.getByLabel('Files in a prompt').fill('7')
  await web.page.getByRole('button', { name: 'Save', exact: true }).click()
  await web.page.getByText('Saved.').waitFor()
  await web.screenshot('ask-powerful-settings')
  const files = Array.from({ length: 101 }, () => ({ path: 'a' }))
  await expect.poll(async () => statusAfter(await rig.open(), call({ files }))).toContain('at most 7 files')
})

test('the card speaks Chinese, and a failed call shows its cause', async () => {
  await using web = await open({ locale: 'zh-CN', colorScheme: 'dark' })
  rig.model.on('请教更强的模型', [
    call({ files: [{ path: 'gone.ts' }] }),
    stuck('支付回调重试时，为什么会重复扣款？'),
    '提示词已生成。',
  ])
  await web.send('请教更强的模型')
  await web.page.getByText('提示词已生成。').waitFor()
  await shown(web).toMatch(/已隐去 1 处密钥[^]*已截断[^]*未包含 凭据文件/)
  expect(await web.page.locator('.lean-card[data-failed]:visible').innerText()).toMatch(
    /未生成提示词[^]*未包含 gone\.ts：文件不存在/,
  )
  await button(web, '复制').click()
  await shown(web).toContain('已复制')
  expect(await clipboard(web)).toContain('## 任务')
  await web.screenshot('ask-powerful-dark-zh')
  await web.page.emulateMedia({ colorScheme: 'light' })
  await web.screenshot('ask-powerful-light-zh')
  expect(web.errors).toEqual([])
})
