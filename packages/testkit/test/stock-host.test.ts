import { boot, evaluate, overhead, prefixChanges, probe, runHeadless, toolNames } from '@dsh-lean/testkit'
import { expect, test } from 'vitest'

test('the web host runs a scripted tool call, and resumes the session after a restart', async () => {
  await using rig = await boot({ files: { 'note.txt': 'from the workspace' } })
  const session = await rig.open()
  const turn = await session.say('read it', [{ tool: 'read', args: { file_path: 'note.txt' } }])
  expect(turn.results[0]).toContain('from the workspace')
  expect(toolNames(turn.first)).toHaveLength(31)
  expect(overhead(turn.first, 'read it')).toBeGreaterThan(7000)

  await rig.restart()
  const resumed = await session.say('go on')
  expect(resumed.first.messages.map(({ text }) => text)).toContain('read it')
  expect(prefixChanges(rig.model.requests)).toBe(0)
})

test('the headless host prints the scripted answer', async () => {
  const { output, requests } = await runHeadless({}, 'say hello', ['hello there'])
  expect(output).toContain('hello there')
  expect(requests).toHaveLength(1)
})

test('evaluate runs inside the host', async () => {
  await using rig = await boot({ rows: [probe] })
  const { id } = await rig.open()
  const count = await evaluate(rig, (ctx, agent) => ctx.get('tools').schemas(ctx.get('agents').get(agent)).length, id)
  expect(count).toBe(31)
})
