import { join } from 'node:path'
import type { Locator, Page } from 'playwright-core'
import which from 'which'
import { REPO_ROOT } from './home.ts'
import type { Rig } from './rig.ts'

/** The host's web UI in Chromium, on a blank session. */
export interface WebPage extends AsyncDisposable {
  page: Page
  /** Types a message or a command into the composer and sends it. */
  send(line: string): Promise<void>
  /** The newest dsh-lean card. */
  card(): Locator
  /** Saves `.screenshots/<name>.png`, of `target` or the whole page. */
  screenshot(name: string, target?: Locator): Promise<void>
  /** Uncaught errors of the page. */
  errors: Error[]
}

function findChromium(): string {
  const names = [process.env.CHROMIUM_PATH, 'google-chrome', 'chromium', 'chromium-browser']
  const found = names.map((name) => name && which.sync(name, { nothrow: true })).find(Boolean)
  if (!found) throw new Error('This test needs Chromium: `apt-get install chromium`, or set CHROMIUM_PATH to a Chrome.')
  return found
}

export async function openPage(
  rig: Pick<Rig, 'host' | 'home'>,
  options: { locale?: string; colorScheme?: 'light' | 'dark'; deviceScaleFactor?: number } = {},
): Promise<WebPage> {
  const { chromium } = await import('playwright-core')
  await rig.host.api.rpc('workspace.create', { path: rig.home.workspace })
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  })
  const page = await browser.newPage({
    locale: 'en-US',
    colorScheme: 'light',
    ...options,
    viewport: { width: 1200, height: 1100 },
    permissions: ['clipboard-read', 'clipboard-write'],
  })
  const errors: Error[] = []
  page.on('pageerror', (error) => errors.push(error))

  // A new home greets its first visitor with a notice.
  await page.addLocatorHandler(page.getByRole('button', { name: /^(Continue|继续)$/ }), (button) => button.click())
  await page.goto(rig.host.url)
  const composer = page.locator('textarea:enabled:not([readonly])').last()
  await composer.click()

  return {
    page,
    errors,
    async send(line) {
      await composer.click()
      await composer.fill(line)
      // For a bare command the first Enter only picks it from the menu.
      for (let presses = 0; presses < 20 && (await composer.inputValue()) !== ''; presses += 1) {
        await composer.press('Enter')
        await page.waitForTimeout(250)
      }
    },
    card: () => page.locator('.lean-card').last(),
    async screenshot(name, target) {
      await (target ?? page).screenshot({ path: join(REPO_ROOT, '.screenshots', `${name}.png`) })
    },
    [Symbol.asyncDispose]: () => browser.close(),
  }
}
