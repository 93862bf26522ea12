import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { openPage, PLUGINS, REPO_ROOT } from '@dsh-lean/testkit'
import type { Job } from './jobs.ts'

/** For each plugin, a command whose card has a table or a list of facts. Its logged text alone would have neither. */
const COMMANDS: Record<string, string> = {
  'anchored-standard': '/anchor help',
  'ask-powerful': '/ask-powerful --help',
  'max-compact': '/mc',
  'ponytail-rules': '/ponytail status',
  'result-trim': '/trim help',
  'skill-actions': '/skills help',
}

/** Needs Chromium, and a host with every plugin. */
export const CARDS_JOB: Job = {
  plugin: 'the page',
  name: 'draws every card, keeps Copy in view after a turn, and has each settings form',
  async run({ rig }) {
    await using web = await openPage(rig)
    const { page } = web
    const cards = page.locator('.lean-card').filter({ visible: true })
    for (const plugin of PLUGINS) {
      const line = COMMANDS[plugin]
      assert.ok(line, `no card of ${plugin} is checked`)
      await web.send(line)
      await cards
        .filter({ hasText: line.split(' ')[0] })
        .locator('table, dl')
        .first()
        .waitFor()
    }

    const args = { question: 'Why does it fail?', files: [{ path: 'notes.txt' }] }
    rig.model.on('Ask for me', [{ tool: 'ask_powerful_model', args }, 'Copy it from the card.'])
    await web.send('Ask for me')
    await page.locator('[data-turn-tail] .lean-card').getByRole('button', { name: /^Copy/ }).first().click()
    await page.waitForFunction(async () => (await navigator.clipboard.readText()).includes('Why does it fail?'))

    for (const plugin of PLUGINS) {
      const locale = readFileSync(join(REPO_ROOT, 'packages', plugin, 'locale/en.json'), 'utf8')
      const { meta } = JSON.parse(locale) as { meta: { title: string } }
      await web.openPlugin(meta.title)
      await page.locator('.lean-settings').getByRole('button', { name: 'Save' }).waitFor()
      await page.getByText('Plugins', { exact: true }).last().click()
    }
    assert.deepEqual(web.errors, [])
  },
}
