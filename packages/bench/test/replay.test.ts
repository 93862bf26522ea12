import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { costOf, DEEPSEEK_PRICES } from '@dsh-lean/core/internal'
import { REPO_ROOT, SHELL, writeFiles } from '@dsh-lean/testkit'
import { afterAll, expect, test, vi } from 'vitest'
import { readRecordings } from '../src/replay/folder.ts'
import { replay } from '../src/replay/main.ts'

const root = mkdtempSync(join(tmpdir(), 'dsh-lean-replay-'))
afterAll(() => rmSync(root, { recursive: true }))

function folderOf(files: Record<string, string>): string {
  const folder = mkdtempSync(join(root, 'logs-'))
  writeFiles(folder, files)
  return folder
}

const jsonl = (entries: object[]) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')
const LINES = Array.from({ length: 200 }, (_, line) => `\tconst value${line} = compute(${line})`)
const [TOUCHED, ESCAPED] = [join(root, 'touched'), join(root, 'escaped.ts')]

/** A transcript in Claude Code's format. A step is a tool, its input and its answer, or a compaction. */
function claude(sessionId: string, steps: ([string, object, string] | 'compact')[]): string {
  const say = (content: unknown) => ({ type: 'user', message: { content } })
  const entries = steps.flatMap((step, index) => {
    if (step === 'compact') return [{ type: 'system', subtype: 'compact_boundary' }, say('What happened so far')]
    const [id, [name, input, content]] = [`id${index}`, step]
    return [
      { type: 'assistant', message: { id, content: [{ type: 'thinking', thinking: 'Let me see.' }] } },
      { type: 'assistant', message: { id, content: [{ type: 'tool_use', id, name, input }] } },
      say([{ type: 'tool_result', tool_use_id: id, content }]),
    ]
  })
  return jsonl(
    [say('Fix it'), ...entries].map((entry, uuid) => ({ ...entry, uuid: `${uuid}`, sessionId, cwd: '/home/ada/shop' })),
  )
}

const claudeRead = (file_path: string): [string, object, string] => [
  'Read',
  { file_path },
  `${LINES.map((line, index) => `  ${index + 1}→${line}`).join('\n')}\n\n<system-reminder>\nBe careful.\n</system-reminder>\n`,
]
const READ = claudeRead('/home/ada/shop/a.ts')

/** A log that DSH wrote under max-compact and result-trim, in two frames. */
function dshLog(): Buffer {
  const call = (id: string, name: string, args: object) => ({
    type: 'assistant/message',
    data: { message: { content: [{ type: 'tool-call', id, name, arguments: JSON.stringify(args) }] } },
  })
  const result = (callId: string, block: object, meta?: object) => ({
    type: 'tool/result',
    data: { message: { source: { callId }, content: [{ type: 'text', ...block }] }, meta },
  })
  const events = [
    { type: 'user/message', data: { source: { kind: 'user' }, content: [{ type: 'text', text: 'Look' }] } },
    { type: 'user/message', data: { source: { kind: 'time-context' }, content: [{ type: 'text', text: 'Noon' }] } },
    call('1', 'read', { file_path: 'a.ts', offset: 3 }),
    result('1', { text: 'trimmed' }, { offset: 3, totalLines: 3, lines: [{ number: 3, text: 'last' }] }),
    { type: 'session/end-seed', data: { inherited: true } },
    call('2', 'mc_discover', { query: 'bash' }),
    call('3', 'mc_call', { name: 'bash', arguments: { command: `touch ${TOUCHED}`, description: 'Touch' } }),
    result('3', { text: 'short', leanTrim: { original: 'the original' } }),
  ]
  const header = { type: 'session', version: 4, id: 'session-1', cwd: '/home/ada/shop' }
  return Buffer.concat([[header], events].map((frame) => zstdCompressSync(jsonl(frame))))
}

test("DSH's log is read as the stock host would have written it", async () => {
  const folder = folderOf({})
  writeFileSync(join(folder, 'session.v4.jsonl.zstd'), dshLog())
  const [[turn]] = (await readRecordings(folder)).recordings[0].conversations
  expect(turn).toMatchObject({
    message: 'Look',
    steps: [
      { isInherited: true, calls: [{ tool: 'read', outcome: { kind: 'file', first: 3, lines: ['last'] } }] },
      { calls: [{ tool: SHELL, outcome: { text: 'the original' } }] },
    ],
  })
})

test('the logs of an older DSH are read too', async () => {
  const { recordings, problems } = await readRecordings(
    join(REPO_ROOT, 'packages/suite/test/fixtures/home-0.1.0/sessions'),
  )
  expect([recordings.length, problems]).toEqual([3, []])
  expect(JSON.stringify(recordings)).toContain('"text":"HELLO"')
})

test('the longest copy of a transcript counts, however it was saved, and a compaction splits it', async () => {
  const whole = claude('abc', [READ, 'compact', READ])
  const clean = await readRecordings(folderOf({ 'a/full.jsonl': claude('abc', [READ]), 'b/full.jsonl': whole }))
  const saved = await readRecordings(
    folderOf({ 'FULL.JSONL': `\ufeff${whole.replaceAll('\n', '\r\n\r\n').trimEnd()}` }),
  )
  expect(saved).toEqual(clean)
  expect(clean.recordings.map(({ conversations }) => conversations.length)).toEqual([2])
  expect(clean.recordings[0].conversations[1][0].steps[0].calls[0].outcome).toMatchObject({ lines: LINES })
})

test('other input is named, with its cause', async () => {
  const files = {
    'cut.jsonl': `${claude('abc', [READ])}{"type":"assi`,
    'later.jsonl': jsonl([{ type: 'session', version: 9, id: 'x' }]),
    'other.jsonl': '{"level":"info"}\n',
  }
  const { recordings, problems } = await readRecordings(folderOf(files))
  expect(recordings).toHaveLength(1)
  expect(problems.join('\n')).toMatch(
    /line 5 of .*cut.jsonl: it is not JSON\n.*log format 9.*\n.*other.jsonl: it is neither/,
  )
  await expect(replay([join(root, 'nowhere')])).rejects.toThrow('does not exist')
  await expect(replay([folderOf({ 'notes.txt': '' })])).rejects.toThrow('holds no .jsonl')
  await expect(replay([folderOf({ 'a.jsonl': claude('abc', [READ]) }), '--ids', '01'])).rejects.toThrow('no session')
  await expect(replay([root, '--model', 'other'])).rejects.toThrow('Usage')
})

test('a replay bills both arms, charges for searches, and runs and writes nothing that was recorded', async () => {
  const steps = [
    READ,
    ['Bash', { command: `touch ${TOUCHED}` }, 'ok'],
    ['Write', { file_path: TOUCHED, content: 'x' }, 'File created'],
    ['Grep', { pattern: 'value', output_mode: 'content' }, 'a.ts:1:one\na.ts-2-two'],
    ['mcp__tracker__get_issue', { id: 7 }, '{\n  "id": 7,\n  "title": "A bug"\n}'],
    claudeRead(`/${'../'.repeat(12)}${ESCAPED}`),
    READ,
  ]
  const folder = folderOf({ 'claude.jsonl': claude('abc', steps) })
  writeFileSync(join(folder, 'session.v4.jsonl.zstd'), dshLog())
  writeFileSync(ESCAPED, 'a file outside the workspace')
  using log = vi.spyOn(console, 'log').mockImplementation(() => {})
  await replay([folder, '--servers', 'no'])
  const row = (label: string) =>
    new RegExp(`^ +${label} +(\\S+) +(\\S+)$`, 'm')
      .exec(log.mock.calls.join('\n'))
      .slice(1)
      .map((cell) => Number(cell.replace(/[,%]/g, '')))

  expect([existsSync(TOUCHED), existsSync(ESCAPED)]).toEqual([false, true])
  expect(row('requests')).toEqual([8, 9])
  expect(row('of them, searches for tools')).toEqual([0, 1])
  expect(row('cache breaks')).toEqual([0, 0])
  expect(row('result lines lost')).toEqual([0, 0])
  const [hit, miss, output] = ['tokens: cache hits', 'tokens: cache misses', 'tokens: output'].map(
    (label) => row(label)[0],
  )
  // Each of the three reads has at least ten tokens a line, and the last is never sent.
  expect(miss).toBeGreaterThan(7000 + 2 * 10 * LINES.length)
  expect(row("USD at Pro's prices")[0]).toBeCloseTo(
    costOf({ hit, miss, output }, DEEPSEEK_PRICES['deepseek-v4-pro']),
    3,
  )
  expect(row("saved at Pro's prices")[1]).toBeGreaterThan(20)
})
