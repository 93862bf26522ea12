import { join } from 'node:path'
import type { BrowserContextOptions, Locator, Page } from 'playwright-core'
import which from 'which'
import { REPO_ROOT } from './files.ts'
import type { Rig } from './rig.ts'

/** The host's web UI in Chromium, on a blank session. */
export interface WebPage extends AsyncDisposable {
  page: Page
  /** Types a message or a command into the composer and sends it. */
  send(line: string): Promise<void>
  /** The newest dsh-lean card that is not folded away. */
  card(): Locator
  /** Goes to the entry with this title on the host's Plugins page. */
  openPlugin(title: string): Promise<void>
  /** Saves `.screenshots/<name>.png`, of `target` or the whole page. */
  screenshot(name: string, target?: Locator): Promise<void>
  /** Uncaught errors of the page. */
  errors: Error[]
}

const SEND_TIMEOUT_MS = 30_000
const ENTER_AGAIN_MS = 500

export function findChromium(): string | undefined {
  const names = [process.env.CHROMIUM_PATH, 'google-chrome', 'chromium', 'chromium-browser']
  return names.flatMap((name) => (name && which.sync(name, { nothrow: true })) || [])[0]
}

export async function openPage(
  rig: Pick<Rig, 'host' | 'home'>,
  options: Pick<BrowserContextOptions, 'locale' | 'colorScheme' | 'deviceScaleFactor' | 'viewport'> = {},
): Promise<WebPage> {
  const executablePath = findChromium()
  if (!executablePath)
    throw new Error('This needs Chromium: `apt-get install chromium`, or set CHROMIUM_PATH to a Chrome.')
  const { chromium } = await import('playwright-core')
  await rig.host.api.call('workspace/create', { request: { path: rig.home.workspace } })
  const browser = await chromium.launch({
    executablePath,
    args: ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  })
  const page = await browser.newPage({
    locale: 'en-US',
    colorScheme: 'light',
    viewport: { width: 1280, height: 800 },
    ...options,
    permissions: ['clipboard-read', 'clipboard-write'],
  })
  const errors: Error[] = []
  page.on('pageerror', (error) => errors.push(error))

  // A new home greets its first visitor with a notice.
  await page.addLocatorHandler(page.getByRole('button', { name: /^(Continue|继续)$/ }), (button) => button.click())
  await page.goto(rig.host.url)
  const composer = page.locator('[data-composer-input][contenteditable=true]').last()
  await composer.click()

  return {
    page,
    errors,
    async send(line) {
      await composer.click()
      await composer.fill(line)
      // For a bare command the first Enter only picks it from the menu.
      for (const deadline = Date.now() + SEND_TIMEOUT_MS; Date.now() < deadline;) {
        await composer.press('Enter')
        const emptied = composer.filter({ hasNotText: /\S/ }).waitFor({ timeout: ENTER_AGAIN_MS })
        if (await emptied.then(() => true).catch(() => false)) return
      }
      throw new Error(`the composer did not send "${line}"`)
    },
    card: () => page.locator('.lean-card').filter({ visible: true }).last(),
    async openPlugin(title) {
      await page
        .getByRole('button', { name: /^(Plugins|插件)$/ })
        .first()
        .click()
      await page.getByText(title, { exact: true }).first().click()
    },
    async screenshot(name, target) {
      await (target ?? page).screenshot({ path: join(REPO_ROOT, '.screenshots', `${name}.png`) })
    },
    [Symbol.asyncDispose]: () => browser.close(),
  }
}
