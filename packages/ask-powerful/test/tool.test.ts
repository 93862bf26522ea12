import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { boot, countTokens, lastResult, prefixChanges, type Rig, writeFiles } from '@dsh-lean/testkit'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { call, commitAll, delegate, git, numberedLines, promptOf, statusAfter, storedBy } from './fixtures/asking.ts'
import { deepSeekKey, gitHubToken, keyBlock, password } from './fixtures/secrets.ts'

let rig: Rig
beforeAll(async () => {
  rig = await boot({ plugins: ['ask-powerful'] })
})
afterAll(() => rig.stop())

let projects = 0

function project(files: Record<string, string | Uint8Array>): string {
  const folder = join(rig.home.root, `project ${(projects += 1)}`)
  mkdirSync(folder)
  writeFiles(folder, files)
  return folder
}

async function ask(cwd: string, args: object) {
  const status = await statusAfter(await rig.open({ cwd }), call(args))
  return { status, ...(await promptOf(rig, status)) }
}

const named = (...paths: string[]) => paths.map((path) => ({ path }))

test('the prompt stands alone', async () => {
  const cwd = project({ 'src/a.tsx': `${numberedLines(8)}<b style={{ color: 1 }} />\n\nend\n` })
  const { text } = await ask(cwd, {
    files: [{ path: join(cwd, 'src/a.tsx'), start: 9, end: 11 }],
    symptom: 'TypeError\n  at render',
    goal: 'It renders',
    constraints: 'No new {{ dependency }}',
    tried: 'A restart',
    done_when: 'The test passes',
    output: 'patch',
  })
  await expect(text).toMatchFileSnapshot('fixtures/prompt.txt')
})

test('neither the prompt nor the code reaches a request or the log, and both stay cheap', async () => {
  const session = await rig.open({ cwd: project({ 'a.txt': 'only in the file' }) })
  const turn = await session.say('I am stuck', [call({ files: named('a.txt') })])
  const status = lastResult(turn.last)
  expect(await session.command('/ask-powerful')).toMatch(/^Prompt ready/)
  const answered = await session.say('Here is the answer')

  expect((await promptOf(rig, status)).text).toMatch(/I need your help[^]*only in the file/)
  for (const seen of [answered.last.raw, JSON.stringify(await session.events())]) {
    expect(seen).toContain('Prompt ready')
    expect(seen).not.toMatch(/I need your help|only in the file/)
  }
  const result = (await session.events()).find(({ type }) => type === 'tool/result')
  expect(result?.data.meta).toEqual({ askPowerful: { version: 1, id: (await promptOf(rig, status)).id } })
  expect(status).toContain('wait for the user')
  expect(countTokens(status)).toBeLessThanOrEqual(60)
  const schema = turn.first.tools.find(({ name }) => name === 'ask_powerful_model')
  expect(countTokens(JSON.stringify(schema))).toBeLessThanOrEqual(350)
  expect(turn.first.system).not.toContain('ask_powerful')
  expect(prefixChanges([...turn.requests, ...answered.requests])).toBe(0)
})

test("a subagent's prompt is found in the parent session", async () => {
  const session = await rig.open({ cwd: project({ 'a.txt': 'for the subagent' }) })
  const [told] = await delegate(rig, session, call({ files: named('a.txt') }))
  expect(told).toContain('/ask-powerful in the main session')
  const prompt = await promptOf(rig, await session.command('/ask-powerful'))
  expect(prompt).toMatchObject({ by: 'subagent', text: expect.stringContaining('1| for the subagent') })
})

test('it works from a program in Code Mode', async () => {
  const session = await rig.open({ agentPreset: 'ptc' })
  const code = 'return await tools.ask_powerful_model({ question: "From a program" })'
  expect(await statusAfter(session, { tool: 'run_code', args: { code, description: 'ask' } })).toContain('Prompt ready')
  expect((await promptOf(rig, await session.command('/ask-powerful'))).title).toBe('From a program')
})

describe('files', () => {
  test('one that holds three backticks gets a longer fence', async () => {
    const { text } = await ask(project({ 'a.txt': '```\n' }), { files: named('a.txt') })
    expect(text).toMatch(/\n````\w*\n1\| ```\n````\n/)
  })

  test('a BOM, CRLF and UTF-16 change nothing, and U+FFFD is text', async () => {
    const read = async (content: string | Uint8Array) =>
      (await ask(project({ 'a.txt': content }), { files: named('a.txt') })).text
    const clean = await read('one \ufffd\ntwo\n')
    expect(clean).toContain('1| one \ufffd\n2| two\n```')
    expect(await read('\ufeffone \ufffd\r\ntwo')).toBe(clean)
    expect(await read(Buffer.from('\ufeffone \ufffd\r\ntwo\r\n', 'utf16le'))).toBe(clean)
  })

  test('deep in a large file, line numbers hold and a key block is still caught', async () => {
    const filler = numberedLines(600_000, '日志记录')
    const files = [
      { path: 'big.log', start: 300_000, end: 300_001 },
      { path: 'big.log', start: 600_010, end: 600_010 },
      { path: 'big.log', start: 700_000 },
    ]
    const { status, text } = await ask(project({ 'big.log': filler + keyBlock() }), { files })
    expect(text).toContain('\n300000| 日志记录 300000\n300001| 日志记录 300001\n```')
    expect(text).toContain('\n600010| [REDACTED:private-key-1]\n```')
    expect(status).toContain(`the file ends at line ${600_000 + keyBlock().split('\n').length}.`)
  })

  test('only the workspace is read, symlinks resolved', async () => {
    const outside = project({ 'private.txt': 'from outside' })
    const cwd = project({ '文 档/real%20.txt': 'from inside', '.env': 'A=from-env' })
    writeFiles(`${cwd}-sibling`, { 'a.txt': 'from outside' })
    symlinkSync(outside, join(cwd, 'out'), 'junction')
    symlinkSync(join(cwd, '文 档/real%20.txt'), join(cwd, 'alias.txt'))
    symlinkSync(join(cwd, '.env'), join(cwd, 'settings.txt'))
    const escapes = [join(outside, 'private.txt'), 'out/private.txt', `../project ${projects}-sibling/a.txt`]

    const { status, text } = await ask(cwd, { files: named(...escapes, 'settings.txt', 'alias.txt') })
    for (const path of escapes) expect(status).toContain(`Left out ${path}: outside the workspace.`)
    expect(status).toContain('Left out settings.txt: a credential file.')
    expect(text).toContain('## 文 档/real%20.txt (lines 1-1)')
    expect(text).not.toMatch(/from outside|from-env/)
  })

  test('credential files are left out', async () => {
    const hidden = { '.env': 'A=hidden', '.npmrc': 'hidden', '.git/config': 'hidden', deploy: keyBlock() }
    const cwd = project({ ...hidden, '.env.example': 'A=change-me' })
    const { status, text, items } = await ask(cwd, { files: named(...Object.keys(hidden), '.env.example') })
    for (const path of Object.keys(hidden)) expect(status).toContain(`Left out ${path}: a credential file.`)
    expect(items.map(({ state }) => state)).toEqual(['left-out', 'left-out', 'left-out', 'left-out', 'whole'])
    expect(text).toContain('A=change-me')
    expect(text).not.toMatch(/hidden|PRIVATE/)
  })

  test("secrets in files and in the model's fields are redacted and counted", async () => {
    const cwd = project({ 'a.ts': `use('${deepSeekKey()}', '${gitHubToken()}')` })
    const fields = { question: `Why is ${deepSeekKey()} refused?`, tried: `Sending ${gitHubToken()}` }
    const prompt = await ask(cwd, { ...fields, files: named('a.ts') })
    expect(prompt.text).toContain("use('[REDACTED:deepseek-1]', '[REDACTED:github-2]')")
    expect(prompt.findings.map(({ number }) => number)).toEqual([1, 2, 1, 2])
    for (const secret of [deepSeekKey(), gitHubToken()]) expect(JSON.stringify(prompt)).not.toContain(secret)
  })

  test('each file that cannot be used is named with its cause', async () => {
    const cwd = project({
      'src/a.txt': numberedLines(5),
      'a.png': Uint8Array.of(137, 80, 0, 0),
      'gbk.txt': Uint8Array.of(0xd6, 0xd0, 0xce, 0xc4),
    })
    const spans = [{ start: 4, end: 2 }, { start: 6 }, { start: 0 }, { start: 4, end: 9 }]
    const files = [
      ...named('gone.txt', 'src', 'a.png', 'gbk.txt'),
      ...spans.map((span) => ({ path: 'src/a.txt', ...span })),
    ]
    expect((await ask(cwd, { files })).status.split('\n').slice(2)).toEqual([
      'Left out gone.txt: no such file.',
      'Left out src: not a regular file.',
      'Left out a.png: binary, or text that is neither UTF-8 nor UTF-16 with a BOM.',
      'Left out gbk.txt: binary, or text that is neither UTF-8 nor UTF-16 with a BOM.',
      'Left out src/a.txt: lines 4-2 run backwards.',
      'Left out src/a.txt: start is 6, but the file ends at line 5.',
      'Left out src/a.txt: start is 0, but lines count from 1.',
      'src/a.txt: the file ends at line 5, not 9.',
    ])
  })

  test.each([
    [{ files: named('gone.txt') }, 'No file could be used, so there is no prompt.\nLeft out gone.txt: no such file.'],
    [{ question: ' ' }, 'The question is empty.'],
    [{ symptoms: 'x' }, 'Did you mean "symptom"?'],
    [{ output: 'poem' }, 'output'],
    [{ files: named(...Array.from({ length: 101 }, String)) }, 'Name at most 8 files.'],
  ])('a bad call gets its cause and no prompt (%#)', async (args, cause) => {
    const session = await rig.open()
    expect(await statusAfter(session, call(args))).toContain(cause)
    expect(await session.command('/ask-powerful')).toContain('no prompt yet')
  })
})

describe('after working_directory', () => {
  async function statusIn(cwd: string, cd: string, ...paths: string[]) {
    const session = await rig.open({ cwd })
    await statusAfter(session, { tool: 'working_directory', args: { cd } })
    return statusAfter(session, call({ files: named(...paths) }))
  }

  test('into a subfolder, paths start there', async () => {
    const status = await statusIn(project({ 'a.txt': 'at the top', 'api/a.txt': 'below' }), 'api', 'a.txt')
    expect((await promptOf(rig, status)).text).toMatch(/## api\/a\.txt \(lines 1-1\)[^]*1\| below/)
  })

  test("into a sibling worktree, the workspace's place in it is read, and nothing above that", async () => {
    const main = project({ 'app/a.txt': 'on main', 'above.txt': 'above' })
    commitAll(main)
    git(main, 'worktree', 'add', '--detach', `${main}-feature`)
    writeFiles(`${main}-feature`, { 'app/a.txt': 'on the branch' })
    const status = await statusIn(join(main, 'app'), join(`${main}-feature`, 'app'), 'a.txt', '../above.txt')
    expect((await promptOf(rig, status)).text).toMatch(/## a\.txt \(lines 1-1\)[^]*1\| on the branch/)
    expect(status).toContain('Left out ../above.txt: outside the workspace.')
  })

  test('into any other folder, a prompt with none of its files fails', async () => {
    const status = await statusIn(project({ 'a.txt': 'mine' }), project({ 'a.txt': 'not mine' }), 'a.txt')
    expect(status).toContain('No file could be used, so there is no prompt.\nLeft out a.txt: outside the workspace.')
  })
})

describe('diff: true', () => {
  test('adds the staged and unstaged changes of the accepted files alone', async () => {
    const version = (word: string) => ({
      'src/[a].txt': `${word} wanted\n`,
      'src/a.txt': `${word} unasked\n`,
      '.env': `${word} unasked\n`,
    })
    const cwd = project({ ...version('old'), 'same.txt': 'same\n', 'key.ts': `${deepSeekKey()}\n` })
    commitAll(cwd)
    writeFiles(cwd, version('new'))
    git(cwd, 'add', '--all')
    writeFiles(cwd, { 'key.ts': 'fromEnv()\n', 'same.txt': 'same\n', 'fresh.txt': 'fresh\n' })

    const { text } = await ask(cwd, {
      diff: true,
      files: named('src/[a].txt', '.env', 'key.ts', 'same.txt', 'fresh.txt'),
    })
    expect(text).toContain(
      '```diff\n--- a/src/[a].txt\n+++ b/src/[a].txt\n@@ -1,1 +1,1 @@\n-old wanted\n+new wanted\n```',
    )
    expect(text).toContain('-[REDACTED:deepseek-1]\n+fromEnv()')
    expect(text).toContain('## same.txt (lines 1-1)\n\nNo uncommitted changes.')
    expect(text).toContain('## fresh.txt (lines 1-1)\n\nA new file')
    expect(text).not.toContain('unasked')
    expect((await ask(cwd, { diff: true })).text).not.toContain('```')
  })

  test('reads a committed UTF-16 file, and tells changed line ends', async () => {
    const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')
    const cwd = project({ 'a.ps1': utf16('old\r\n'), 'b.sh': 'same\n' })
    commitAll(cwd)
    writeFiles(cwd, { 'a.ps1': utf16('new\r\n'), 'b.sh': 'same\r\n' })
    const { text } = await ask(cwd, { diff: true, files: named('a.ps1', 'b.sh') })
    expect(text).toContain('-old\n+new')
    expect(text).toContain('the file is now saved as UTF-8, CRLF')
  })

  test('outside a repository costs the diff, not the file', async () => {
    const { status, text } = await ask(project({ 'a.txt': 'kept' }), { diff: true, files: named('a.txt') })
    expect(status).toContain('Left out a.txt (diff): git: ')
    expect(text).toContain('1| kept')
  })

  const leavesMark = (cwd: string) => `echo > '${join(cwd, 'ran')}' #`

  /** The host runs git itself when a turn starts and ends, so only the call between is watched. */
  async function ranDuring(cwd: string, args: object) {
    const mark = join(cwd, 'ran')
    let hasRun: boolean | undefined
    const { last } = await (
      await rig.open({ cwd })
    ).say(`watch ${cwd}`, [
      { tool: 'working_directory' },
      () => (rmSync(mark, { force: true }), call(args)),
      () => ((hasRun = existsSync(mark)), 'done'),
    ])
    return { status: lastResult(last), hasRun }
  }

  test('runs no program that the repository configures', async () => {
    const cwd = project({ 'a.txt': 'old\n', '.gitattributes': '* diff=own filter=own\n' })
    commitAll(cwd)
    writeFiles(cwd, { 'a.txt': 'new\n' })
    const hooks = ['diff.external', 'core.fsmonitor', 'diff.own.textconv', 'filter.own.clean', 'filter.own.smudge']
    for (const key of hooks) git(cwd, 'config', key, leavesMark(cwd))

    const ran = await ranDuring(cwd, { diff: true, files: named('a.txt') })
    expect((await promptOf(rig, ran.status)).text).toContain('-old\n+new')
    expect(ran.hasRun).toBe(false)
    git(cwd, 'status')
    expect(existsSync(join(cwd, 'ran'))).toBe(true)
  })

  test('fetches nothing for a partial clone, and does not call its file new', async () => {
    const [origin, cwd] = [project({ 'a.txt': 'old\n' }), project({})]
    commitAll(origin)
    git(origin, 'config', 'uploadpack.allowFilter', 'true')
    git(cwd, 'clone', '--filter=blob:none', '--no-checkout', pathToFileURL(origin).href, '.')
    git(cwd, 'config', 'remote.origin.uploadpack', leavesMark(cwd))
    writeFiles(cwd, { 'a.txt': 'new\n' })

    const { status } = await ask(cwd, { diff: true, files: named('a.txt') })
    expect(status).toContain('Left out a.txt (diff): git: ')
    expect(existsSync(join(cwd, 'ran'))).toBe(false)
  })
})

describe('/ask-powerful', () => {
  test('builds a prompt from the task alone, and logs one line about it', async () => {
    const session = await rig.open({ cwd: project({ 'a.txt': 'in the file' }) })
    await session.say('in the history')
    const task = `Why doesn't "a.txt" render {{ x }}?\n  Key: `
    const line = await session.command(`/ask-powerful ${task}${deepSeekKey()}`)
    const { text, path } = await promptOf(rig, line)

    expect(line).toBe(`Prompt ready: ${path} (${text.length} characters).`)
    expect(text).toContain(`## Task\n\n${task}[REDACTED:deepseek-1]\n`)
    expect(text).not.toMatch(/in the (file|history)/)
    await session.command('/ask-powerful --list')
    expect(JSON.stringify([await session.events(), (await session.say('go on')).last])).not.toContain('render {{')
  })

  test('attaches @files under the same rules, and neither stores nor logs what it removed', async () => {
    const cwd = project({
      'src/db.js': `one\nconnect('mongodb://app:${password}@mongo/shop')\nthree\n`,
      '.env': 'A=hidden',
    })
    const session = await rig.open({ cwd })
    const line = await session.command(`/ask-powerful why does @src/db.js:2-3 refuse ${password}? See @.env`)
    const { id, text, items } = await promptOf(rig, line)
    expect(text).toContain("2| connect('mongodb://app:[REDACTED:password-1]@mongo/shop')\n3| three\n")
    expect(items.map(({ state }) => state)).toEqual(['whole', 'left-out'])

    expect(await rig.host.api.rpc('dsh-lean/ask-powerful/originals', [id, 1])).toEqual({ 0: password, 1: password })
    const { last } = await session.say('go on')
    expect(JSON.stringify([await session.events(), last.raw, rig.host.log(), storedBy(rig)])).not.toContain(password)
  })

  test('loses no typed text: not a long log, not an opening like an option, not with a wrong file', async () => {
    const session = await rig.open()
    const log = `--list fails like this:\n${numberedLines(3500, 'error').trim()}`
    expect((await promptOf(rig, await session.command(`/ask-powerful ${log}`))).text).toContain(log)
    expect(await session.refusal('/ask-powerful is @gone.js wrong?')).toMatch(
      /Your text is kept.*\nLeft out gone\.js: no such file/,
    )
    expect((await promptOf(rig, await session.command('/ask-powerful'))).title).toBe('is @gone.js wrong?')
  })

  test('reaches the earlier prompts of its own session and of the one it was forked from', async () => {
    const session = await rig.open()
    const first = await session.command('/ask-powerful --force is ignored, why?')
    await statusAfter(session, call())
    const fork = await session.fork()
    await fork.command('/ask-powerful third')

    expect(await session.command('/ask-powerful --show 1')).toBe(first)
    expect(await fork.command('/ask-powerful --show #1')).toBe(first)
    expect(await fork.command('/ask-powerful --list')).toMatch(/\n1 +user .*\n2 +model .*\n3 +user .*\.md$/)
    expect(await session.refusal('/ask-powerful --show 3')).toBe('There is no prompt "3". This session has: 1, 2')
    for (const slip of ['--lsit', 'list'])
      expect(await session.refusal(`/ask-powerful ${slip}`)).toContain('Did you mean "--list"?')
    expect(await (await rig.open()).command('/ask-powerful --list')).toContain('no prompt yet')
  })
})
