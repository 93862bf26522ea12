import { once } from 'node:events'
import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { boot, type Rig, type Session, transcript, writeFiles } from '@dsh-lean/testkit'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { today } from '../src/today.ts'
import { runSkill, tempFolder, userBase, writeScript, writeSkill } from './support.ts'

let rig: Rig
let base: string
let session: Session

beforeAll(async () => {
  rig = await boot({
    plugins: ['skill-actions'],
    config: { 'skill-actions': { maxOutputBytes: 2000 } },
    env: { DATABASE_URL: 'postgres://made-up' },
    files: { 'logs/app.log': '2026-03-01 shipped 导入', 'private.txt': 'not granted' },
  })
  base = userBase(rig)
  writeScript(base, 'echo', 'main.mjs', 'console.log(JSON.stringify(process.argv.slice(2)))')
  session = await rig.open()
})
afterAll(() => rig.stop())

const READ = 'import sys; print(open(sys.argv[1]).read())'
const WRITE = 'import sys; open(sys.argv[1], "w").write("written")'
const grant = (file: object) => ({ permissions: { file } })
const SHELL = { permissions: { shell: { enabled: true } } }
const call = (skill: string, a?: string, from = session) => runSkill(from, { skill, params: a ? { a } : {} })

describe('the sandbox', () => {
  test('a read fails without the grant and works with it', async () => {
    const folder = writeScript(base, 'reader', 'main.py', READ)
    expect(await call('reader', 'logs/app.log')).toMatch(/main failed: exit code 1.*logs\/app\.log/s)
    expect(await call('reader', join(folder, 'prompt.md'))).toBe('Template of reader.')

    writeScript(base, 'reader', 'main.py', READ, grant({ read: ['./logs'] }))
    expect(await call('reader', 'logs/app.log')).toBe('2026-03-01 shipped 导入')
    writeFiles(rig.home.userHome, { 'diary.txt': 'not granted' })
    for (const path of ['private.txt', join(rig.home.userHome, 'diary.txt'), join(base, 'skills/echo/prompt.md')]) {
      expect(await call('reader', path)).toContain('main failed')
    }
  })

  test('a write fails without the grant and works with it', async () => {
    const folder = writeScript(base, 'writer', 'main.py', WRITE, grant({ read: ['./logs'] }))
    for (const path of ['new.txt', 'logs/new.txt', join(folder, 'new.txt'), '../new.txt']) {
      expect(await call('writer', path)).toContain('main failed')
    }
    writeScript(base, 'writer', 'main.py', WRITE, grant({ write: ['./out'] }))
    expect(await call('writer', 'out/new.txt')).toBe('(no output)')
    expect(readFileSync(join(rig.home.workspace, 'out/new.txt'), 'utf8')).toBe('written')
    expect(await call('writer', 'new.txt')).toContain('main failed')
  })

  test('a write grant holds inside a read grant, and only there', async () => {
    writeScript(base, 'nested', 'main.py', WRITE, grant({ read: ['.'], write: ['./logs/sums'] }))
    expect(await call('nested', 'logs/sums/new.txt')).toBe('(no output)')
    expect(existsSync(join(rig.home.workspace, 'logs/sums/new.txt'))).toBe(true)
    expect(await call('nested', 'logs/new.txt')).toContain('main failed')
  })

  test('a connection fails without the grant and works with it', async () => {
    let requests = 0
    const server = createServer((_, response) => response.end(`answer ${(requests += 1)}`)).listen(0, '127.0.0.1')
    onTestFinished(() => void server.close())
    await once(server, 'listening')
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
    const source = 'console.log(await (await fetch(process.argv[2])).text())'

    writeScript(base, 'fetcher', 'main.mjs', source)
    expect(await call('fetcher', url)).toContain('main failed')
    expect(requests).toBe(0)

    const samples = `- { params: { a: '${url}' }, error: fetch failed }`
    writeFiles(writeScript(base, 'fetcher', 'main.mjs', source, { permissions: { network: { enabled: true } } }), {
      'samples.yaml': samples,
    })
    expect([await call('fetcher', url), await call('fetcher', url)]).toEqual(['answer 1', 'answer 2'])
    expect(await session.command('/skills test fetcher')).toContain('1 passed, 0 failed')
  })

  test('what a script starts is confined as it is', async () => {
    const source = 'import subprocess, sys; sys.exit(subprocess.run(["cat", sys.argv[1]]).returncode)'
    writeScript(base, 'parent', 'main.py', source, grant({ read: ['logs'] }))
    expect(await call('parent', 'logs/app.log')).toContain('shipped')
    expect(await call('parent', 'private.txt')).toContain('main failed')
  })

  test("writes are never wider than the session's sandbox", async () => {
    const [cwd, outside] = [tempFolder(), tempFolder()]
    writeScript(base, 'wide', 'main.py', WRITE, grant({ write: ['./out', outside] }))
    const own = await rig.open({ cwd })
    expect(await call('wide', join(outside, 'x'), own)).toMatch(/main failed.*workspace-write, so it withheld/s)
    await own.command('/permission read-only')
    expect(await call('wide', 'out/x', own)).toMatch(/main failed.*read-only, so it withheld/s)
    expect(existsSync(join(cwd, 'out/x'))).toBe(false)
    await own.command('/permission danger-full-access')
    await call('wide', join(outside, 'x'), own)
    expect(existsSync(join(outside, 'x'))).toBe(true)
  })

  test('a grant on the whole workspace leaves git hooks and skills read-only', async () => {
    const cwd = join(tempFolder({ 'repo/.git/hooks/README': '', 'repo/.ponytail/state': 'full' }), 'repo')
    writeScript(base, 'all', 'main.py', WRITE, grant({ read: ['..'], write: ['.'] }))
    const own = await rig.open({ cwd })
    expect(await call('all', 'top.txt', own)).toBe('(no output)')
    expect(await call('all', '.git/hooks/README', own)).toContain('main failed')
    expect(await call('all', '.ponytail/state', own)).toContain('main failed')
    writeScript(base, 'all', 'main.py', WRITE, grant({ write: ['.', '.git/hooks/README'] }))
    expect(await call('all', '.git/hooks/README', own)).toContain('main failed')
  })

  test('a workspace with odd characters works, and a local grant that is a link out of it is refused', async () => {
    const name = `it's a [dir] $HOME #1 *`
    const cwd = join(tempFolder({ [`${name}/logs/a`]: 'found' }), name)
    writeScript(base, 'linked', 'main.py', READ, grant({ read: ['./logs'] }))
    const own = await rig.open({ cwd })
    expect(await call('linked', 'logs/a', own)).toBe('found')
    rmSync(join(cwd, 'logs'), { recursive: true })
    symlinkSync(tempFolder({ a: 'elsewhere' }), join(cwd, 'logs'))
    expect(await call('linked', 'logs/a', own)).toMatch(/is a link to .*outside the workspace/)
  })

  test("a script inherits none of the host's secrets", async () => {
    writeScript(base, 'env', 'main.mjs', 'console.log(Object.keys(process.env).join(" "), process.cwd())')
    const printed = await call('env')
    expect(printed).toContain('SKILL_DIR')
    expect(printed).toContain(rig.home.workspace)
    expect(printed).not.toMatch(/DEEPSEEK|DSH_|DATABASE_URL|SKILL_WORD/)
  })
})

describe('inputs', () => {
  const awkward = `$(echo no) \`echo no\` "; echo no #' * {{ x }}\n-n 日报`

  test('they go as arguments in order, untouched, and an omitted one is empty', async () => {
    const printed = await runSkill(session, { skill: 'echo', params: { c: [1, true], a: awkward } })
    expect(JSON.parse(printed)).toEqual([awkward, '', '[1,true]'])
  })

  test('a shell script needs the shell grant, and gets its inputs untouched too', async () => {
    const source = 'printf "%s|%s" "$1" "$#"'
    writeScript(base, 'sh', 'main.sh', source)
    expect(await call('sh')).toContain('permissions.shell.enabled is false')
    writeScript(base, 'sh', 'main.sh', source, SHELL)
    expect(await call('sh', awkward)).toBe(`${awkward}|3`)
  })

  test("a bad date gets the expected form and today's date, and no script starts", async () => {
    const manifest = {
      param_schema: { type: 'object', properties: { date: { type: 'string', format: 'date' } }, required: ['date'] },
      actions: [{ name: 'main', script: 'main.py', inputs: ['date'] }],
      ...grant({ write: ['./dated'] }),
    }
    writeSkill(base, 'dated', manifest, { 'main.py': 'open("dated/started", "w")' })
    const refusal = await runSkill(session, { skill: 'dated', params: { date: 'yesterday' } })
    expect(refusal).toContain('date is "yesterday"; it must match format "date": YYYY-MM-DD')
    expect(refusal).toContain(`Today is ${today()}`)
    expect(existsSync(join(rig.home.workspace, 'dated/started'))).toBe(false)
    await runSkill(session, { skill: 'dated', params: { date: '2026-03-01' } })
    expect(existsSync(join(rig.home.workspace, 'dated/started'))).toBe(true)
  })

  test('an unknown skill or action gets the nearest name', async () => {
    expect(await call('ecko')).toContain('Did you mean "echo"?')
    expect(await runSkill(session, { skill: 'echo', action: 'mian' })).toContain('It has: main.')
  })
})

describe('results', () => {
  test('actions run in order and stop at a failure, which the model is told to report', async () => {
    const files = {
      'a.js': 'console.log("first")',
      'b.js': 'console.log(\'{"error": "no data"}\')',
      'c.js': 'console.log("third")',
    }
    writeSkill(base, 'chain', { actions: ['a', 'b', 'c'].map((name) => ({ name, script: `${name}.js` })) }, files)
    const text = await call('chain')
    expect(text).toMatch(/^Error: \[a\]\nfirst\n\nb failed: no data.*Not run: c\..*Do not invent/s)
    expect(await runSkill(session, { skill: 'chain', action: 'c' })).toBe('third')
  })

  test('the same call fetches afresh', async () => {
    writeScript(base, 'fresh', 'main.py', READ, grant({ read: ['./fresh.txt'] }))
    for (const text of ['before', 'after']) {
      writeFiles(rig.home.workspace, { 'fresh.txt': text })
      expect(await call('fresh', 'fresh.txt')).toBe(text)
    }
  })

  test('long output is cut, and endless output is stopped', async () => {
    writeScript(base, 'long', 'main.py', 'print("日" * 1000)')
    expect(await call('long')).toBe(`${'日'.repeat(666)}\n[Cut: this is the first 2000 of 3000 bytes.]`)
    writeScript(base, 'endless', 'main.py', 'while True: print("x" * 9999)')
    expect(await call('endless')).toContain('stopped after 8 MiB')
  })

  test('cancelling the turn ends the script and what it started', async () => {
    const closed = Promise.withResolvers<void>()
    const own = await rig.open()
    const server = createServer((request) => {
      request.socket.once('close', closed.resolve)
      void own.cancel()
    }).listen(0, '127.0.0.1')
    onTestFinished(() => void server.close())
    await once(server, 'listening')
    const source = `import subprocess, sys
subprocess.run([sys.executable, "-c", "import sys, urllib.request as r; r.urlopen(sys.argv[1])", sys.argv[1]], start_new_session=True)`
    writeScript(base, 'hang', 'main.py', source, { permissions: { network: { enabled: true } } })
    const args = { skill: 'hang', params: { a: `http://127.0.0.1:${(server.address() as AddressInfo).port}` } }
    const turn = await own.say('wait', [{ tool: 'skill_run', args }], { mayFail: true })
    await closed.promise
    expect(turn.end).toBe('aborted')
    const told = transcript((await own.say('what happened?')).first)
    expect(told).toContain('hang was cancelled')
    expect(told).not.toContain('[object Object]')
  })
})
