import { boot, toolNames } from '@dsh-lean/testkit'
await using rig = await boot({ plugins: ['anchored-standard'] })
const s = await rig.open({ agentPreset: 'anchored-standard' })
const turn = await s.say('Fix the bug', ['x'])
const t = await s.say('go', [
  { tool: 'subagent', args: { description: 'd', prompt: 'Child task' } },
  async () => {
    await new Promise((r) => setTimeout(r, 800))
    return 'k'
  },
])
console.log(JSON.stringify(t.first.added.filter((t) => /^subagent/.test(t.name))), t.results)
for (const r of rig.model.requests.slice(2))
  console.log(toolNames(r).length, r.messages.slice(0, 3), r.system.slice(0, 200))
const c = await rig.open({ agentPreset: 'anchored-standard' })
await c.command('/anchor spec')
await rig.restart()
console.log(
  (await c.events()).map((e) => e.type),
  await c.command('/anchor'),
)
