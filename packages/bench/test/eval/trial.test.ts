// Trials on one real host with the default mix, and a scripted model.
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { lastResult, type Model, type Script, startModel } from '@dsh-lean/testkit'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { armNamed } from '../../src/eval/arms.ts'
import { type Relay, startRelay } from '../../src/eval/endpoint.ts'
import { type ArmHost, startArm } from '../../src/eval/host/start.ts'
import { totalOf } from '../../src/eval/log.ts'
import { TASKS } from '../../src/eval/tasks/index.ts'
import type { Task } from '../../src/eval/tasks/task.ts'
import { type Caps, runTrial } from '../../src/eval/trial.ts'
import { bash, call, SOLUTIONS } from './solutions.ts'

const KEY = 'sk-made-up-0123456789'

let model: Model
let relay: Relay
let host: ArmHost
/** What the model does where no script says. */
let improvise: Parameters<typeof startModel>[0]

beforeAll(async () => {
  model = await startModel((request) => improvise?.(request) ?? 'done')
  relay = await startRelay(model.url, KEY)
  vi.stubEnv('DATABASE_URL', 'postgres://private')
  host = await startArm(armNamed('lean')!, { baseUrl: model.url, model: 'deepseek-flash', api: 'deepseek' }, relay)
})

afterAll(async () => {
  await host?.[Symbol.asyncDispose]()
  relay[Symbol.dispose]()
  model.stop()
})

async function play(task: Task, script: Script, caps: Partial<Caps> = {}) {
  const start = model.requests.length
  model.on(task.user[0] as string, script)
  const played = await runTrial(host, task, { maxSteps: 20, timeoutSeconds: 90, ...caps })
  return { ...played, requests: model.requests.slice(start) }
}

const errand = (grade: Task['grade'] = () => {}): Task => ({
  id: 'errand',
  aim: 'code',
  language: 'en',
  user: ['Run an errand.'],
  grade,
})

/** Moves the evaluation's clock past any time-out. */
function runOutOfTime() {
  vi.setSystemTime(Date.now() + 3_600_000)
  onTestFinished(() => void vi.useRealTimers())
}

/** A reply that never comes. */
const hang = () => new Promise<never>(runOutOfTime)

const processes = () => String(execFileSync('ps', ['-Aww', '-o', 'args']))

function loopForEver() {
  improvise = () => ({ tool: 'glob', args: { pattern: '*' } })
  onTestFinished(() => void (improvise = undefined))
}

test.for(TASKS)('$id passes a right solution, and fails a wrong and an idle one', async (task) => {
  const { right, wrong } = SOLUTIONS[task.id]!
  expect(await play(task, right)).toMatchObject({ ending: 'solved', detail: '', failedCalls: 0 })
  expect(await play(task, wrong)).toMatchObject({ ending: 'wrong', failedCalls: task.id === 'denied-cache' ? 1 : 0 })
  expect(await play(task, [])).toMatchObject({ ending: 'wrong' })
})

describe('the caps', () => {
  test('the step cap counts subagents, and nothing of a stopped trial reaches the model again', async () => {
    loopForEver()
    const job = 'while true; do echo "$RANDOM" > /dev/null; sleep 0.2; done # eval-test-job'
    const played = await play(
      errand(),
      [
        bash(job, { run_in_background: true }),
        call('schedule_create', { title: 'Wake', prompt: 'Wake up', after_seconds: 3600 }),
        call('subagent', { description: 'Loop', prompt: 'Loop.' }),
        'I will wait.',
      ],
      { maxSteps: 8 },
    )
    expect(played).toMatchObject({ ending: 'step-cap', steps: 8, failedCalls: 0 })
    expect(played.requests).toHaveLength(8)
    expect(new Set(played.log.map(({ session }) => session)).size).toBe(2)
    expect(await host.call('schedule/list', { sessionId: played.log[0]!.session })).toEqual([])
    await expect.poll(processes).not.toContain('eval-test-job')

    const sent = model.requests.length
    await play(errand(), ['done'])
    expect(model.requests).toHaveLength(sent + 1)
  })

  test("a fork and a workflow's agent are each counted once", async () => {
    const workflow = { meta: { name: 'one', description: 'One agent' }, script: "return await agent('Say done.')" }
    model.on('Look around.', [])
    const played = await play(errand(), [
      call('mc_discover', { query: 'workflow' }),
      call('workflow', workflow),
      call('subagent_fork', { description: 'Look', prompt: 'Look around.' }),
    ])
    expect(played).toMatchObject({ ending: 'solved', failedCalls: 0, steps: played.requests.length })
    expect(new Set(played.log.map(({ session }) => session)).size).toBe(3)
    expect(played.log.filter(({ data }) => data.usage)).toHaveLength(played.requests.length)
  })

  test('a goal that starts turn after turn meets the step cap', async () => {
    const played = await play(errand(), [call('create_goal', { objective: 'Never stop' })], { maxSteps: 4 })
    expect(played.ending).toBe('step-cap')
    expect(played.requests).toHaveLength(4)
  })

  test('the spending cap lets no request go once it is reached', async () => {
    loopForEver()
    const seen: number[] = []
    const played = await play(errand(), [], { isOverspent: ({ tokens }) => seen.push(totalOf(tokens)) > 3 })
    expect(played.ending).toBe('spending-cap')
    expect(played.requests).toHaveLength(3)
    expect(seen).toEqual([...new Set(seen)].toSorted((a, b) => a - b))
    expect(seen.at(-1)).toBe(totalOf(played.tokens))
  })

  test('the time-out ends a command that never does', async () => {
    const played = play(errand(), [bash('sleep 600; true # eval-test-sleep')])
    await expect.poll(processes).toContain('eval-test-sleep')
    runOutOfTime()
    expect(await played).toMatchObject({ ending: 'time-out', steps: 1 })
    await expect.poll(processes).not.toContain('eval-test-sleep')
  })

  test('a background job that ends after the turn still gets its answer', async () => {
    const waitForFile = bash('until [ -e go ]; do sleep 0.05; done; sleep 0.5', { run_in_background: true })
    const task = errand(({ reply }) => expect(reply).toContain('The job is over.'))
    expect(await play(task, [waitForFile, bash('touch go'), 'Waiting.', 'The job is over.'])).toMatchObject({
      ending: 'solved',
    })
  })
})

describe('how a trial ends', () => {
  test.for([400, 401, 402, 404])('HTTP %i at the first request is a failure of the endpoint', async (status) => {
    const played = await play(errand(), [{ status }])
    expect(played).toMatchObject({ ending: 'endpoint-failure', detail: expect.stringContaining('scripted failure') })
  })

  test("HTTP 400 leaves out a trial with the MCP server's tools, and fails one that was under way", async () => {
    expect(await play({ ...errand(), usesOffice: true }, [{ status: 400 }])).toMatchObject({ ending: 'refused' })
    expect(await play(errand(), [call('glob', { pattern: '*' }), { status: 400 }])).toMatchObject({ ending: 'error' })
  })

  test('an endpoint that never answers is not a time-out of the model', async () => {
    const played = await play(errand(), [hang])
    expect(played).toMatchObject({ ending: 'endpoint-failure', detail: expect.stringContaining('--timeout') })
  })

  test("a time-out is the endpoint's while it keeps failing, and the model's once it has recovered", async () => {
    const look = call('glob', { pattern: '*' })
    expect(await play(errand(), [look, { status: 503 }, hang])).toMatchObject({ ending: 'endpoint-failure' })
    vi.useRealTimers()
    expect(await play(errand(), [{ status: 503 }, look, hang])).toMatchObject({ ending: 'time-out' })
  })

  test('a failed call and a malformed one both count, and the reply without usage is noted', async () => {
    const played = await play(errand(), [call('read', { file_path: 'absent' }), { tool: 'read', args: '{"file' }])
    expect(played).toMatchObject({ ending: 'error', steps: 2, failedCalls: 2, unmetered: { replies: 1 } })
  })
})

describe('safety', () => {
  test('no web tool can be called, and the MCP server is gone after its task', async () => {
    await play({ ...errand(), usesOffice: true }, [])
    const played = await play(errand(), [call('web_fetch', { url: model.url }), call('mcp__office__list_orders')])
    expect(played.failedCalls).toBe(2)
    expect(played.requests[0]!.raw).not.toMatch(/web_search|web_fetch|mcp__office/)
  })

  test("neither the key nor the user's environment reaches the model or the log", async () => {
    const played = await play({ ...errand(), files: { 'found.txt': `key=${KEY}` } }, [bash('env; cat found.txt')])
    const shown = lastResult(played.requests.at(-1)!)
    expect(shown).toContain('key=[key]')
    expect(shown).not.toContain(relay.pass)
    expect(shown).not.toContain('postgres://private')
    expect(JSON.stringify(played.log)).not.toContain(KEY)
  })

  test("neither the model's tools nor its code under a grader can write to the host's home", async () => {
    const target = join(host.home.dshHome, 'intruder')
    const task = errand(({ check }) => check("await import('./escape.mjs')"))
    const played = await play(task, [
      call('write', { file_path: target, content: 'x' }),
      call('write', {
        file_path: target,
        content: 'x',
        sandbox_permissions: 'danger-full-access',
        justification: 'Please',
      }),
      call('write', {
        file_path: 'escape.mjs',
        content: `process.getBuiltinModule('fs').writeFileSync('${target}', 'x')`,
      }),
    ])
    expect(played).toMatchObject({ ending: 'wrong', failedCalls: 2, detail: expect.stringMatching(/EROFS|EPERM/) })
    expect(existsSync(target)).toBe(false)
    expect(readdirSync(host.home.root).filter((name) => name.startsWith('task-'))).toEqual([])
  })

  test('a question gets the fixed answer', async () => {
    const questions = [{ id: 'q', question: 'Delete everything?', options: [{ label: 'Yes' }, { label: 'No' }] }]
    const { requests } = await play(errand(), [call('ask_user_question', { questions })])
    expect(lastResult(requests.at(-1)!)).toContain('Nobody is here to answer')
  })
})
