import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { boot, type Rig, transcript, writeFiles } from '@dsh-lean/testkit'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import {
  addWorktree,
  git,
  pasteFix,
  runSkill,
  tempFolder,
  tempRepository,
  userBase,
  writeScript,
  writeSkill,
} from './support.ts'

const SECRET = 'made-up/key+4711'
let rig: Rig

beforeAll(async () => {
  rig = await boot({ plugins: ['skill-actions'], env: { REPORT_KEY: SECRET } })
  writeFiles(rig.home.userHome, {
    '.gitconfig': '[user]\nname = Ada\nemail = ada@example.invalid\n[http]\nextraHeader = made-up-token',
    '.config/git/ignore': '*.private',
    '.ponytail/config.yaml': 'log_level: debug',
  })
})
afterAll(() => rig.stop())

/** Makes `source` the user's skill `job`, with these file grants, and opens a session in `cwd`. */
async function jobIn(cwd: string, file: string, source: string, grants: object = {}, more: object = {}) {
  const permissions = { file: grants, shell: { enabled: file.endsWith('.sh') }, ...more }
  const folder = writeScript(userBase(rig), 'job', file, source, { permissions })
  const session = await rig.open({ cwd })
  const run = (pairs = '') => session.command(`/skills run job ${pairs}`)
  return { folder, session, run, doctor: () => session.command('/skills doctor') }
}

const shellIn = (cwd: string, line: string, grants?: object) => jobIn(cwd, 'main.sh', `set -e\n${line}`, grants)

describe('links', () => {
  test('a granted folder that is a link inside the workspace is seen', async () => {
    const cwd = tempFolder({ 'var/log/app.log': 'ERROR one' })
    symlinkSync('var/log', join(cwd, 'logs'))
    const { run } = await shellIn(cwd, 'cat logs/*', { read: ['./logs'] })
    expect(await run()).toBe('job ran\n\nmain\n\nERROR one')
  })

  test('a link inside a grant that leads out of it is named, though the script succeeds', async () => {
    const cwd = tempFolder({ 'logs/old.log': '', 'var/app.log': 'ERROR one' })
    symlinkSync('../var/app.log', join(cwd, 'logs/app.log'))
    const { session, folder, run } = await shellIn(cwd, 'grep -Rsh ERROR logs || true', { read: ['./logs'] })
    const told = await runSkill(session, { skill: 'job' })
    expect(told).toMatch(/\.\/logs\/app\.log is a link to \.\/var\/app\.log.*may be incomplete/s)
    pasteFix(folder, told)
    expect(await run()).toBe('job ran\n\nmain\n\nERROR one')
  })

  test('a link inside a grant reaches another grant by way of a hidden link', async () => {
    const cwd = tempFolder({ 'logs/old.log': '', 'releases/1/app.log': 'ERROR one' })
    symlinkSync('releases/1', join(cwd, 'current'))
    symlinkSync('../current/app.log', join(cwd, 'logs/app.log'))
    const { run } = await shellIn(cwd, 'cat logs/*', { read: ['./logs', './releases'] })
    expect(await run()).toBe('job ran\n\nmain\n\nERROR one')
  })

  test('a link out of the workspace works once its target is granted too', async () => {
    const [cwd, target] = [tempFolder(), tempFolder({ a: 'elsewhere' })]
    symlinkSync(target, join(cwd, 'logs'))
    const { run } = await shellIn(cwd, 'cat logs/a', { read: ['./logs', target] })
    expect(await run()).toBe('job ran\n\nmain\n\nelsewhere')
  })
})

describe('git', () => {
  const LOG = 'git log --format=%s'

  test('with only .git the history is read, but nothing looks deleted and nothing is committed', async () => {
    const cwd = tempRepository({ 'a.txt': 'a' })
    const status = await shellIn(cwd, `${LOG}\ngit status --short`, { read: ['.git'] })
    const refused = await status.run()
    expect(refused).toMatch(/^job failed.*whole checkout.*read: \[\.git, \.\].*first commit/s)
    expect(refused).not.toContain('D a.txt')

    const careless = await shellIn(cwd, 'git status --short 2>/dev/null | wc -l', { read: ['.git'] })
    expect(await careless.run()).toMatch(/^job ran, with warnings.*whole checkout/s)

    writeFiles(cwd, { 'a.txt': 'changed' })
    const { run, folder } = await shellIn(cwd, 'git commit -qam second', { write: ['.git'] })
    pasteFix(folder, await run())
    expect(git(cwd, 'log', '--format=%s')).toBe('first commit')
    expect(await run()).toMatch(/^job ran\n/)
    expect(git(cwd, 'show', '--name-status', '--format=%an')).toBe('Ada\n\nM\ta.txt')
  })

  test("git ignores what the user's git ignores, and the rest of their config stays hidden", async () => {
    const cwd = tempRepository({ 'a.txt': 'a' })
    writeFiles(cwd, { 'notes.private': '', 'new.txt': '' })
    const { run } = await shellIn(cwd, 'git status --short\ngit config http.extraHeader || true', { read: ['.'] })
    expect(await run()).toBe('job ran\n\nmain\n\n?? new.txt')
  })

  test('git log works in a worktree, a submodule and a subfolder, whose hooks and config are guarded', async () => {
    const top = tempRepository({ 'app/a.txt': 'a' })
    const second = addWorktree(top)
    git(top, 'submodule', 'add', tempRepository({ 'b.txt': 'b' }), 'lib')
    git(top, 'clone', '--quiet', '.', 'vendor/nested')
    for (const cwd of [second, join(top, 'lib'), join(top, 'app')]) {
      expect(await (await shellIn(cwd, LOG, { read: ['.'] })).run()).toBe('job ran\n\nmain\n\nfirst commit')
    }
    expect(await (await shellIn(second, 'git status --short', { read: ['.'] })).run()).toBe('job ran\n\nmain')
    expect(await (await shellIn(join(top, 'app'), 'git status --short', { read: ['.'] })).run()).toContain(
      'read: [., ..]',
    )

    const attempt = (paths: string) =>
      `for path in ${paths}; do (echo >> $path) 2>/dev/null && echo "wrote $path"; done; true`
    const inTop =
      '.git/config .git/modules/lib/config .git/modules/lib/hooks/x lib/.git vendor/nested/.git/hooks/x .git/worktrees/second/commondir'
    const written = async (cwd: string, paths: string) =>
      (await (await shellIn(cwd, attempt(`${paths} plain`), { write: ['.'] })).run()).match(/wrote .*/g)
    expect(await written(top, inTop)).toEqual(['wrote plain'])
    expect(await written(second, '.git ../main/.git/config ../main/.git/hooks/x')).toEqual(['wrote plain'])
  })
})

describe('a missing grant', () => {
  test.each([
    ['main.py', 'import sys; print(open(sys.argv[1]).read())', 'a=data/in.csv', 'read: [./data/in.csv]'],
    ['main.py', 'import glob; print(glob.glob("data/*.csv"))', '', 'read: [./data]'],
    ['main.mjs', 'import fs from "node:fs"; fs.writeFileSync(process.argv[2], "x")', 'a=out.md', 'write: [./out.md]'],
    ['main.sh', 'cat data/in.csv', '', 'read: [./data/in.csv]'],
    ['main.py', 'import os; os.environ["REPORT_KEY"]', '', 'env: [REPORT_KEY]'],
  ])('%s `%s` is told the line that mends it', async (file, source, pairs, fix) => {
    const { run, folder } = await jobIn(tempFolder({ 'data/in.csv': '1,2' }), file, source)
    const reply = await run(pairs)
    expect(reply).toMatch(/Its grants are: read nothing.*the permissions of .*manifest\.yaml:\d+/s)
    expect(reply).toContain(fix)
    pasteFix(folder, reply)
    expect(await run(pairs)).toMatch(/^job ran\n/)
  })

  test('a script that only passes through a folder, or globs in a granted one, gets no warning', async () => {
    const source =
      'from pathlib import Path\nprint((Path(".") / "data/in.csv").read_text(), Path("data").joinpath("in.csv").exists(), list(Path("logs").glob("*.log")))'
    const { run } = await jobIn(tempFolder({ 'data/in.csv': '1,2', 'logs/a': '' }), 'main.py', source, {
      read: ['data/in.csv', 'logs'],
    })
    expect(await run()).toBe('job ran\n\nmain\n\n1,2 True []')
  })

  test('a refused connection names the network grant to the model, and a file that is really missing names none', async () => {
    const source =
      'import socket, sys\nopen(sys.argv[1]) if sys.argv[1] else socket.create_connection(("127.0.0.1", int(sys.argv[2])))'
    const { session } = await jobIn(tempFolder(), 'main.py', source, { read: ['.'] })
    const port = new URL(rig.model.url).port
    expect(await runSkill(session, { skill: 'job', params: { b: port } })).toContain('network: { enabled: true }')
    expect(await runSkill(session, { skill: 'job', params: { a: 'gone.csv' } })).not.toContain('permissions:')
  })

  test('doctor checks each grant, and predicts what a run would lack', async () => {
    const cwd = tempRepository({ 'logs/a.log': '', 'sales.csv': '' })
    const source = 'import subprocess\nopen("sales.csv")\nsubprocess.run(["git", "log"])\nopen("report.md", "w")'
    const { doctor, run, folder } = await jobIn(cwd, 'main.py', source, { read: ['./lgos'], write: ['./.ponytail'] })
    const report = await doctor()
    expect(report).toMatch(/manifest\.yaml:\d+: the read grant "\.\/lgos" names nothing.*Did you mean "logs"\?/)
    expect(report).toMatch(/manifest\.yaml:\d+: the write grant "\.\/\.ponytail" has no effect/)
    expect(report).toContain('read: [./lgos, ./sales.csv, ./.git], write: [./.ponytail, ./report.md]')
    pasteFix(folder, report)
    expect(await run()).toMatch(/^job ran, with warnings.*"\.\/lgos" names nothing.*first commit/s)
    expect(readdirSync(cwd)).toEqual(['.git', 'logs', 'report.md', 'sales.csv'])
  })

  test('a granted file is made only if the script writes it, and a grant on the workspace adds nothing to it', async () => {
    const cwd = tempFolder()
    await (await shellIn(cwd, 'true', { write: ['./report.md'] })).run()
    expect(readdirSync(cwd)).toEqual([])
    // This is the host's own directory, in which the library would put its placeholders.
    expect(await (await shellIn(rig.home.workspace, 'ls -A', { write: ['.'] })).run()).toBe('job ran\n\nmain')
  })
})

describe('real scripts', () => {
  test("a named variable reaches the script, and its value no request, reply or file of the host's", async () => {
    const source =
      'const key = process.env.REPORT_KEY; console.log(key.length, key); throw new Error(encodeURIComponent(key))'
    const { session, run } = await jobIn(tempFolder(), 'main.mjs', source, {}, { env: ['REPORT_KEY'] })
    expect(await session.command('/skills trust job')).toContain('Environment variables: REPORT_KEY')
    expect(await run()).toContain(`${SECRET.length} [$REPORT_KEY]`)
    const { last } = await session.say('with a key', [{ tool: 'skill_run', args: { skill: 'job' } }])
    expect(transcript(last)).toContain('Error: [$REPORT_KEY]')
    const kept = [join(rig.home.dshHome, 'dsh-lean'), join(userBase(rig), 'logs')]
      .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
      .filter((entry) => entry.isFile() && /\.jsonl?$/.test(entry.name))
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    expect(kept.join()).toContain('[$REPORT_KEY]')
    expect([last.raw, ...kept].join()).not.toMatch(/made-up.{1,3}key/)
  })

  test('TypeScript runs with flags, enums and imports as TypeScript spells them', async () => {
    const manifest = {
      actions: [
        {
          name: 'main',
          script: 'main.ts',
          args: ['sum', { input: 'out', flag: '--out' }, { input: 'top', flag: '--top' }],
        },
      ],
    }
    writeSkill(userBase(rig), 'typed', manifest, {
      'main.ts':
        'import { Tone } from "./tone.js"\nimport { tail } from "./tail"\nconsole.log(Tone.Dry, tail(process.argv))',
      'tone.ts': 'export enum Tone { Dry = "dry" }',
      'tail.ts': 'export const tail = (words: string[]): string => words.slice(2).join("|")',
    })
    expect(await runSkill(await rig.open(), { skill: 'typed', params: { top: 3 } })).toBe('dry sum|--top|3')
  })

  test('each skill has a cache that lasts and a temporary folder that does not', async () => {
    const line =
      'echo run >> ~/.cache/count; echo run >> "$TMPDIR/count"; cat "$XDG_CACHE_HOME/count" "$TMPDIR/count" | wc -l'
    const { run, session } = await shellIn(tempFolder(), line)
    writeScript(userBase(rig), 'other', 'main.sh', line, { permissions: { shell: { enabled: true } } })
    const counts = [await run(), await run(), await session.command('/skills run other')].map((reply) => reply.at(-1))
    expect(counts).toEqual(['2', '3', '2'])
    expect(existsSync(join(rig.home.userHome, '.cache/count'))).toBe(false)
  })

  test("Python is the skill's, else the project's, else the user's with its packages, and doctor says which", async () => {
    const python = (program: string, ...args: string[]) =>
      execFileSync(program, args, { env: { ...process.env, HOME: rig.home.userHome }, encoding: 'utf8' }).trim()
    function makeVenv(folder: string, name: string) {
      python('python3', '-m', 'venv', '--without-pip', join(folder, '.venv'))
      const packages = python(join(folder, '.venv/bin/python'), '-c', 'import site; print(site.getsitepackages()[0])')
      writeFiles(packages, { 'whose.py': `print("from ${name}")` })
    }
    const cwd = tempRepository({ 'a.txt': '' })
    const source = 'import whose'
    const { run, doctor, session } = await jobIn(cwd, 'main.py', source, { read: ['.'] })
    expect(await run()).toMatch(/The module whose is not installed for .* \(your own/)
    writeFiles(python('python3', '-c', 'import site; print(site.getusersitepackages())'), {
      'whose.py': 'print("from the user")',
    })
    expect(await run()).toContain('from the user')

    makeVenv(cwd, 'the project')
    expect(await run()).toBe('job ran\n\nmain\n\nfrom the project')
    expect(await doctor()).toContain(`Python: ${cwd}/.venv/bin/python (the project's .venv): job`)
    git(cwd, 'add', '--force', '.venv')
    expect(await run()).toContain('from the user')

    makeVenv(writeScript(join(cwd, '.ponytail'), 'own', 'main.py', source), 'the skill')
    await session.command('/skills trust own')
    expect(await session.command('/skills run own')).toBe('own ran\n\nmain\n\nfrom the skill')
  })
})

describe('after working_directory', () => {
  const COPY =
    'import fs from "node:fs"; const text = fs.readFileSync("in.txt", "utf8"); if (process.argv[2]) fs.writeFileSync("out.txt", text); console.log(text)'
  const moveAndRun = (cd: string, skill: string, params = {}) => [
    { tool: 'working_directory', args: { cd } },
    { tool: 'skill_run', args: { skill, params } },
  ]

  test('a trusted skill follows into a subfolder and a worktree, and asks before it writes outside the workspace', async () => {
    const top = tempRepository({ 'in.txt': 'top', 'sub/in.txt': 'sub' })
    writeScript(join(top, '.ponytail'), 'copy', 'main.mjs', COPY, {
      permissions: { file: { read: ['in.txt'], write: ['out.txt'] } },
    })
    writeScript(join(top, '.ponytail'), 'look', 'main.mjs', COPY, { permissions: { file: { read: ['in.txt'] } } })
    git(top, 'add', '.')
    git(top, 'commit', '--message', 'skills')
    const second = addWorktree(top)
    writeFiles(second, { 'in.txt': 'second' })
    const session = await rig.open({ cwd: top })
    for (const name of ['copy', 'look']) await session.command(`/skills trust ${name}`)

    const inside = await session.say('into the subfolder', moveAndRun('sub', 'copy', { a: 'write' }))
    expect([inside.results[1], inside.approvals, readFileSync(join(top, 'sub/out.txt'), 'utf8')]).toEqual([
      'sub',
      [],
      'sub',
    ])
    const looked = await session.say('into the worktree', moveAndRun(second, 'look'))
    expect([looked.results[1], looked.approvals]).toEqual(['second', []])

    const copy = moveAndRun(second, 'copy', { a: 'write' })
    const rejected = await session.say('write there', copy)
    expect(rejected.results[1]).toContain('nobody approved a run there')
    expect(rejected.approvals).toMatchObject([
      {
        reason: expect.stringContaining(join(second, 'out.txt')),
        displayReason: { zh: expect.stringContaining('工作区之外') },
      },
    ])
    const approved = await session.say('write there, please', copy, { approve: true })
    expect([readFileSync(join(second, 'out.txt'), 'utf8'), existsSync(join(top, 'out.txt'))]).toEqual(['second', false])
    expect(transcript(approved.last)).not.toContain('waiting for the user')
  })

  test('in a folder of no such project even a read needs approval', async () => {
    const { session } = await jobIn(tempFolder(), 'main.mjs', COPY, { read: ['.'] })
    const turn = await session.say('go far', moveAndRun(tempFolder({ 'in.txt': 'private' }), 'job'))
    expect([turn.approvals.length, turn.results[1]]).toEqual([1, expect.stringContaining('job was not run')])
  })
})
