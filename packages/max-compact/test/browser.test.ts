import { join } from 'node:path'
import { defaultModel, openPage, toolNames, type WebPage } from '@dsh-lean/testkit'
import { beforeAll, expect, test } from 'vitest'
import { call, ON, sharedRig } from './support.ts'

// On Pro no tool joins the list, so every call here goes through the gateway.
const rig = sharedRig(ON, {
  plugins: ['max-compact', `file:${join(import.meta.dirname, 'fixtures/chart')}`],
  config: defaultModel('pro'),
})
let web: WebPage
beforeAll(async () => {
  web = await openPage(rig())
  return () => web[Symbol.asyncDispose]()
})

test("a deferred tool of another author's plugin is drawn by that plugin's card", async () => {
  const seen = rig().model.on('Chart it', [call('draw_chart', { values: [2, 7, 3] }), 'Drawn.'])
  await web.send('Chart it')
  await web.page.getByText('Drawn.').waitFor()
  expect(toolNames(seen[1])).not.toContain('draw_chart')
  expect(await web.page.locator('[data-chat-call-id] figure').textContent()).toBe('Tallest bar: 7')
})

test('a plan that comes through the gateway opens for review', async () => {
  rig().model.on('Plan it', [
    call('exit_plan_mode', { plan: '# Move the shed\n\n## Steps\n\n1. One\n2. Two\n\nLift with care.' }),
  ])
  await web.send('/plan')
  await web.send('Plan it')
  await web.page.getByText('Lift with care.', { exact: true }).filter({ visible: true }).first().waitFor()
  await web.screenshot('mc-plan')
  expect(await web.page.getByText('was not found').count()).toBe(0)
  await web.page.getByRole('button', { name: /^Approve/ }).click()
  await web.page.getByText('done', { exact: true }).waitFor()
})

test('a card says that it cannot connect while the host is away, and then recovers', async () => {
  const report = /dsh-lean\/max-compact\/report/
  await web.page.route(report, (route) => route.abort())
  await web.send('/mc lazy list')
  await expect.poll(() => web.card().innerText()).toContain('Cannot connect to DSH')
  await web.page.unroute(report)
  await web.card().getByRole('searchbox').waitFor()
  expect(await web.card().innerText()).not.toContain('Cannot connect')
  expect(web.errors).toEqual([])
})
