// `npm run eval` from end to end, as a process of its own, against the scripted model.
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { type Model, REPO_ROOT, startModel, toolNames } from '@dsh-lean/testkit'
import { afterAll, beforeAll, expect, test } from 'vitest'
import type { Trial } from '../../src/eval/results.ts'
import { TASKS } from '../../src/eval/tasks/index.ts'
import { call, SOLUTIONS } from './solutions.ts'

const KEY = 'sk-made-up-0123456789'
const folder = mkdtempSync(join(tmpdir(), 'dsh-lean-eval-'))
let model: Model
let running: ChildProcess

beforeAll(async () => void (model = await startModel()))
afterAll(() => {
  model.stop()
  rmSync(folder, { recursive: true })
})

async function evaluate(out: string, args: string) {
  const main = ['--conditions=@dsh-lean/source', 'packages/bench/src/eval/main.ts']
  const env = { ...process.env, DEEPSEEK_API_KEY: KEY, DEEPSEEK_BASE_URL: model.url, EVAL_API_KEY: KEY }
  // It leads a process group, so that a test can signal all of it as a terminal does.
  running = spawn(process.execPath, [...main, '--out', join(folder, out), ...args.split(' ')], {
    cwd: REPO_ROOT,
    env,
    detached: true,
  })
  const [stdout, stderr, [code]] = await Promise.all([
    text(running.stdout!),
    text(running.stderr!),
    once(running, 'exit'),
  ])
  return { stdout, stderr, code }
}

const trialsIn = (out: string): Trial[] => JSON.parse(readFileSync(join(folder, out, 'results.json'), 'utf8')).trials
const endingsIn = (out: string) => trialsIn(out).map(({ task, arm, ending }) => `${task} ${arm} ${ending}`)
const promptOf = (id: string) => TASKS.find((task) => task.id === id)!.user[0] as string

test('a run is interrupted, refuses another setup, resumes to its report, and keeps its caps', async () => {
  const args = '--model pro --mix max-compact --tasks file-expense,cite-bug --max-steps 3'
  const expense = [...SOLUTIONS['file-expense']!.right, 'Filed.']
  const pressCtrlC = () => new Promise<never>(() => process.kill(-running.pid!, 'SIGINT'))
  const look = call('read', { file_path: 'routes.js' })
  const expenses = model.on(promptOf('file-expense'), [...expense, ...expense])
  model.on(promptOf('cite-bug'), [...SOLUTIONS['cite-bug']!.right, look, pressCtrlC])

  const first = await evaluate('run', args)
  expect(first).toMatchObject({ code: 1, stderr: expect.stringContaining('The run was interrupted') })
  expect(first.stdout).toContain('[2/4] file-expense on max-compact #1: solved')
  const before = [
    'file-expense stock solved',
    'file-expense max-compact solved',
    'cite-bug max-compact solved',
    'cite-bug stock interrupted',
  ]
  expect(endingsIn('run')).toEqual(before)
  expect(trialsIn('run')[3]!.tokens.output).toBeGreaterThan(0)

  const [onStock, , onMix] = expenses
  expect(toolNames(onStock!).filter((name) => name.startsWith('mcp__office__'))).toHaveLength(120)
  expect(toolNames(onMix!)).toContain('mc_call')
  for (const { raw, model: name } of expenses) {
    expect(name).toBe('deepseek-v4-pro')
    expect(raw).not.toMatch(/web_search|web_fetch|turn\/start|@dsh-lean\/max-compact/)
  }

  const sent = model.requests.length
  const other = await evaluate('run', '--model flash --mix lean --max-steps 3')
  expect(other.stderr).toMatch(/cannot be resumed: model was "deepseek-v4-pro" and is now "deepseek-flash"; mix was/)
  const broke = await evaluate('run', `${args} --max-spend 0.001`)
  expect(broke).toMatchObject({ code: 1, stderr: expect.stringContaining('The spending cap was reached') })
  expect(model.requests).toHaveLength(sent)

  model.on(promptOf('cite-bug'), Array(10).fill(look))
  const resumed = await evaluate('run', args)
  expect(resumed).toMatchObject({ code: 0, stderr: '' })
  expect(model.requests).toHaveLength(sent + 3)
  expect(endingsIn('run')).toEqual([...before, 'cite-bug stock step-cap'])
  const report = readFileSync(join(folder, 'run', 'report.txt'), 'utf8')
  for (const shown of [resumed.stdout, report]) {
    expect(shown).toMatch(/solved +1 of 2 +2 of 2/)
    expect(shown).toMatch(/steps +2\.50 +2\.00 +-0\.50 +too few tasks/)
    expect(shown).toMatch(/money +\$0\.\d+ +\$0\.\d+ +-\$0\.\d+/)
    expect(shown).toContain('The sample is too small to tell')
  }

  const transcripts = join(folder, 'run', 'transcripts')
  expect(readdirSync(transcripts)).toHaveLength(10)
  expect(readFileSync(join(transcripts, 'file-expense.stock.1.txt'), 'utf8')).toMatch(
    /\[user\]\nFile an expense[^]*-> mcp__office__create_expense[^]*\[result\][^]*\[model\]\nFiled\./,
  )
}, 240_000)

test('another endpoint is reached through the relay, and its failure stops the run without counting', async () => {
  // The host itself may connect to 127.0.0.1 only.
  const baseUrl = model.url.replace('127.0.0.1', 'localhost')
  const requests = model.on(promptOf('cite-log-line'), ['答案：59', { status: 401 }])
  const args = `--base-url ${baseUrl} --api anthropic-messages --model tiny --arms stock --tasks cite-log-* --repeats 3`
  const { code, stdout, stderr } = await evaluate('other', args)
  expect(code).toBe(1)
  expect(stderr).toMatch(/The endpoint failed.*401/)
  expect(requests.map((request) => request.model)).toEqual(['tiny', 'tiny'])
  expect(endingsIn('other')).toEqual(['cite-log-line stock solved', 'cite-log-line stock endpoint-failure'])
  expect(stdout).toMatch(/solved +1 of 1\n/)
  expect(stdout).toContain('only tokens are reported')
  expect(stdout).not.toContain('$')
})
