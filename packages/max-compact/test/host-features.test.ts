import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { lastResult, prefixChanges, SHELL, toolNames, transcript, writeFiles } from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import { call, discover, LAZY, RESIDENT, sharedRig } from './support.ts'

const rig = sharedRig({ ...LAZY, diet: true })
const typesOf = async (session) => (await session.events()).map(({ type }) => type)
const delegate = (prompt: string, run_in_background = false) =>
  call('subagent', { description: 'Help', prompt, run_in_background })

test('plan mode keeps its policy, tells how to leave it, and is left through the gateway', async () => {
  const session = await rig().open()
  await session.command('/plan')
  const turn = await session.say('plan it', [call('exit_plan_mode', { plan: '# Plan\n\nDo it.' })])
  expect(turn.first.system).toContain('exit_plan_mode')
  expect(transcript(turn.first)).toMatch(/run it with mc_call:\n(.*\n)*\{"name":"exit_plan_mode"/)
  expect(transcript(turn.first)).not.toContain('{"name":"todo_write"')
  expect(turn.results[0]).toMatch(/approved/i)
  expect(turn.last.system).not.toContain('exit_plan_mode')
})

test('todos are recorded', async () => {
  const session = await rig().open()
  await session.say('track it', [call('todo_write', { todos: [{ content: 'Ship', status: 'in_progress' }] })])
  expect((await session.events()).find(({ type }) => type === 'todo/write')?.data).toMatchObject({
    todos: [{ content: 'Ship' }],
  })
})

test('a goal gets its round, which can complete it', async () => {
  const session = await rig().open()
  let goal
  const seen = rig().model.on('reach the goal', [])
  await session.say('reach the goal', [
    call('create_goal', { objective: 'Finish', max_goal_rounds: 2 }),
    (request) => ((goal = JSON.parse(lastResult(request)).goal), 'started'),
    (request) => (
      seen.push(request),
      call('update_goal', { goal_id: goal.id, revision: goal.revision, action: 'complete' })
    ),
    (request) => (seen.push(request), 'complete'),
  ])
  await expect.poll(() => seen.length).toBe(2)
  expect(transcript(seen[0])).toMatch(/\{"name":"update_goal"/)
  expect(lastResult(seen[1])).toContain('"complete"')
})

test("a background job's notice comes with the schema of the tool that it names", async () => {
  const session = await rig().open()
  const turn = await session.say('run it behind', [
    { tool: SHELL, args: { command: 'echo "from the job"', description: 'Echo', run_in_background: true } },
    { tool: SHELL, args: { command: 'sleep 1', description: 'Wait' } },
    (request) => call('job_output', { job_id: /(bash|pwsh)-\d+/.exec(transcript(request))![0], wait: true }),
  ])
  expect(turn.results[2]).toContain('from the job')
  expect(transcript(turn.last)).toContain('{"name":"job_output"')
  expect(prefixChanges(turn.requests)).toBe(0)
})

test('a subagent has lazy tools of its own, and its answer comes back', async () => {
  const child = rig().model.on('child task', [call('job_list'), 'child answer'])
  const { results } = await (await rig().open()).say('delegate', [delegate('child task')])
  expect(results[0]).toContain('child answer')
  expect(toolNames(child[0])).toEqual(RESIDENT)
  expect(lastResult(child[1])).toContain('no background jobs')
})

test("a background subagent's report stays resident", async () => {
  const child = rig().model.on('background task', ['done behind'])
  await (await rig().open()).say('delegate behind', [delegate('background task', true)])
  await expect.poll(() => child.length).toBe(1)
  expect(toolNames(child[0])).toEqual([...RESIDENT, 'report'].sort())
})

test('a workflow runs, is recorded, and its agent can give structured output', async () => {
  const child = rig().model.on('count them', [{ tool: 'structured_output', args: { n: 3 } }])
  const schema = { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] }
  const script = `return (await agent('count them', { schema: ${JSON.stringify(schema)} })).n * 14`
  const session = await rig().open()
  const { results } = await session.say('orchestrate', [
    call('workflow', { meta: { name: 'count', description: 'Count' }, script }),
  ])
  expect(results[0]).toContain('42')
  expect(toolNames(child[0])).toContain('structured_output')
  expect((await typesOf(session)).join()).toContain('workflow')
})

test.each([
  ['deny', '{ deny: [write] }'],
  ['allow', '{ allow: [read, job_list, mc_call, mc_discover] }'],
])("a tool that a subagent's %s filter omits is refused, not found and not listed", async (id, filter) => {
  const session = await rig().open()
  await session.command(`/mc preset clone standard ${id}`)
  const folder = join(rig().home.dshHome, '.agent-presets', id)
  const rows = readFileSync(join(folder, 'agent.cordis.yml'), 'utf8')
  writeFiles(folder, { 'agent.cordis.yml': rows.replace(/^( +)toolName: subagent$/m, `$&\n$1toolFilter: ${filter}`) })

  const write = { file_path: 'x.txt', content: 'x' }
  const child = rig().model.on(`${id} child`, [call('write', write), { tool: 'write', args: write }, discover('write')])
  await (await rig().open({ agentPreset: id })).say(`${id} parent`, [delegate(`${id} child`)])
  expect(toolNames(child[0])).not.toContain('write')
  expect(lastResult(child[1])).toContain('no tool "write" is available')
  expect(lastResult(child[2])).toContain('unknown tool')
  expect(transcript(child[3])).not.toContain('{"name":"write","description"')
})
