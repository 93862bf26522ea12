import { cpSync, globSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import {
  boot,
  createHome,
  currentSystem,
  PLUGINS,
  type Rig,
  toolNames,
  transcript,
  writeFiles,
} from '@dsh-lean/testkit'
import { beforeAll, expect, test } from 'vitest'
import { use } from './mix/support.ts'

// Release 0.1.0 wrote this home on DSH 0.1.0-rc.8. Its folder is given as /recorded, and the host's long texts are cut.
const RECORDED = join(import.meta.dirname, 'fixtures/home-0.1.0')
const PROMPT = '0myhg4u8t-1ca453a4'

let rig: Rig
const sessions: Record<string, { id: string; path: string; original: Buffer }> = {}

beforeAll(async () => {
  const home = await createHome()
  const moved = (path: string) =>
    readFileSync(join(RECORDED, path), 'utf8').replaceAll('/recorded', JSON.stringify(home.root).slice(1, -1))
  for (const folder of ['user', 'workspace'])
    cpSync(join(RECORDED, folder), join(home.root, folder), { recursive: true })
  for (const path of globSync('dsh/**/*.*', { cwd: RECORDED })) writeFiles(home.root, { [path]: moved(path) })

  for (const name of ['notes', 'anchored', 'code-clone']) {
    const lines = moved(`sessions/${name}.jsonl`).split(/(?<=\n)/)
    const { id } = JSON.parse(lines[0])
    const path = `sessions/-${home.workspace.replace(/^[/\\]*|[/\\:]+/g, '-')}--/${id}/session.jsonl.zstd`
    // The host wrote a frame for each batch of lines.
    const original = Buffer.concat(lines.map((line) => zstdCompressSync(line)))
    writeFiles(home.dshHome, { [path]: original })
    sessions[name] = { id, path: join(home.dshHome, path), original }
  }
  rig = await boot({ root: home.root, plugins: PLUGINS })
  return () => rig.stop().then(() => home.remove())
})

test('a session with our notes resumes whole, with its state, and its original log is kept', async () => {
  const { id, path, original } = sessions.notes
  const session = rig.attach(id)
  const { first } = await session.say('Go on')
  for (const part of [
    'Please shout hello',
    'Repeat what the script prints.',
    'HELLO',
    PROMPT,
    'Planned.',
    'Carried on.',
  ]) {
    expect(transcript(first)).toContain(part)
  }
  expect(await session.command('/ponytail')).toContain('ultra, from this session')
  expect(await session.command('/skills')).toMatch(/shout.*disabled/)
  expect(await session.command('/ask-powerful --list')).toContain(PROMPT)
  expect(readFileSync(`${path}.before-dsh-lean-repair`)).toEqual(original)
  expect(rig.host.complaints()).toEqual([])
})

test('an anchored session keeps its mode, and a stop phrase its effect', async () => {
  const session = rig.attach(sessions.anchored.id)
  const { first } = await session.say('Go on')
  expect(currentSystem(first)).toContain('You are a hands-on software engineer.')
  expect(transcript(first)).toContain('Ponytail is off for this project.')
  expect(await session.command('/anchor')).toContain('Chosen by: /anchor react')
})

test('a session on a clone of `code` resumes in Code Mode, and its log needs no repair', async () => {
  const { id, path, original } = sessions['code-clone']
  const { first } = await rig.attach(id).say('Go on')
  expect(transcript(first)).toContain('Hello from the clone')
  expect(toolNames(first)).toEqual(['run_code'])
  expect(readFileSync(path)).toEqual(original)
})

test('settings, clones, trust and prompts hold in a new session', async () => {
  const session = await rig.open({ agentPreset: 'no-todo' })
  const { first, results } = await session.say('shout it', [
    use('skill_run', { skill: 'shout', params: { word: 'again' } }),
  ])
  expect(toolNames(first)).toEqual(expect.arrayContaining(['mc_call', 'job_list']))
  expect(JSON.stringify(first.tools)).not.toContain('todo_write')
  expect(first.system).toMatch(/End with a \{\{ summary \}\}\.$/)
  expect(results[0]).toContain('AGAIN')
  expect(await session.command('/mc prompt profile list')).toContain('mine')
  expect(await session.command('/mc pt')).toContain('Baseline: lite')
  expect(JSON.stringify(await rig.host.api.rpc('dsh-lean/ask-powerful/prompt', PROMPT))).toContain('answer = 41')
})

test('a later start leaves the repaired logs alone', async () => {
  const { mtimeMs } = statSync(sessions.notes.path)
  await rig.restart()
  expect(statSync(sessions.notes.path).mtimeMs).toBe(mtimeMs)
  expect(transcript((await rig.attach(sessions.notes.id).say('And on')).first)).toContain('Please shout hello')
})
