import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { lastResult, type ModelRequest, prefixOf, SHELL, toolNames, transcript, writeFiles } from '@dsh-lean/testkit'
import type { Driver } from './driver.ts'

/** One thing that a plugin is for. It names no more of the host's tools and text than it must, and leaves no setting behind. */
export interface Job {
  plugin: string
  name: string
  run(driver: Driver): Promise<void>
}

const READ = { tool: 'read', args: { file_path: 'notes.txt' } }
const NOTE = 'the second line of the notes'

/** What the workspace of a checked host holds. */
export const FILES: Record<string, string> = { 'notes.txt': `a first line\n${NOTE}\n` }

const everything = (request: ModelRequest) => `${request.system}\n${transcript(request)}`

function assertHas(what: string, text: string, part: string, expected = true): void {
  assert.ok(text.includes(part) === expected, `${what} ${expected ? 'lacks' : 'has'} "${part}": ${text.slice(0, 400)}`)
}

/** Runs `/mc` commands for the length of a block. */
async function mc(driver: Driver, ...lines: string[]): Promise<AsyncDisposable> {
  const chat = await driver.open()
  for (const line of lines) await chat.command(`/mc ${line}`)
  return { [Symbol.asyncDispose]: () => chat.command('/mc defaults').then(() => {}) }
}

/** Shows that the host can be driven at all, so that a failure below is a plugin's. */
export const STOCK_JOB: Job = {
  plugin: 'dsh',
  name: 'runs a scripted turn',
  async run(driver) {
    const { last } = await (await driver.open()).say('Read the notes', [READ])
    assertHas('the tool result', lastResult(last), NOTE)
  },
}

export const JOBS: Job[] = [
  {
    plugin: 'max-compact',
    name: 'defers tools, which stay callable, and keeps the prefix',
    async run(driver) {
      const stock = (await (await driver.open()).say('List every tool')).first
      await using _ = await mc(driver, 'on')
      const chat = await driver.open()
      const discover = { tool: 'mc_discover', args: { query: 'todo_write' } }
      const todos = [{ content: 'Check the host', status: 'pending' }]
      const found = await chat.say('Find a tool', [discover])
      const called = await chat.say('Call it', [
        { tool: 'mc_call', args: { name: 'todo_write', arguments: { todos } } },
      ])
      const again = await chat.say('Find it again', [discover])

      const listed = toolNames(found.first)
      assertHas('the tool list', listed.join(' '), 'mc_call')
      assertHas('the tool list', listed.join(' '), 'todo_write', false)
      assert.equal(new Set(listed).size, listed.length, 'a tool is listed twice')
      assert.ok(prefixOf(found.first).length < prefixOf(stock).length / 2, 'the prefix is not even halved')
      assertHas('the history after a search', transcript(found.last), '"todos"')
      assertHas('the result of mc_call', lastResult(called.last), '1 pending')
      assertHas('the second search result', lastResult(again.last), '"todos"', false)
      assert.ok(prefixOf(again.last) === prefixOf(found.first), 'the system text or the tools changed')
      assertHas('/mc', await chat.command('/mc'), '% of the whole')
    },
  },
  {
    plugin: 'max-compact',
    name: 'replaces the persona, adds a prompt layer and hides a section',
    async run(driver) {
      const [persona, layer] = ['You write {{ terse }} code.', 'Use style={{ color: 1 }}.']
      await using _ = await mc(driver, `persona set ${persona}`, `prompt set ${layer}`, 'section hide harness:identity')
      const { system } = (await (await driver.open()).say('Who are you?')).first
      assert.equal(system.split(persona).length, 2, `the persona is not there once: ${system.slice(0, 400)}`)
      assert.ok(system.endsWith(layer), `the layer is not last: ${system.slice(-400)}`)
      for (const gone of ['You are a coding agent', 'Your working directory is', 'AI agent powered by DeepSeek']) {
        assertHas('the system text', system, gone, false)
      }
    },
  },
  {
    plugin: 'max-compact',
    name: 'clones a preset and switches a row off',
    async run(driver) {
      const chat = await driver.open()
      await chat.command('/mc preset clone standard checked')
      await chat.command('/mc preset toggle checked tool-todo off')
      const listed = toolNames((await (await driver.open('checked')).say('Try the clone')).first).join(' ')
      await chat.command('/mc preset rm checked')
      assertHas('the tool list', listed, SHELL)
      assertHas('the tool list', listed, 'todo_write', false)
    },
  },
  {
    plugin: 'ponytail-rules',
    name: 'sends its rules and skills to the session that asks for them',
    async run(driver) {
      const chat = await driver.open()
      await chat.command('/ponytail ultra --session')
      const { first, last } = await chat.say('Write less', [READ])
      assertHas('the request', everything(first), 'PONYTAIL MODE')
      assertHas('the request', everything(first), 'ponytail-review')
      assert.ok(prefixOf(last) === prefixOf(first), 'the system text or the tools changed')
      const other = (await (await driver.open()).say('Write more')).first
      assertHas("another session's request", everything(other), 'PONYTAIL MODE', false)
    },
  },
  {
    plugin: 'ask-powerful',
    name: 'builds a prompt that its card can fetch and the model never sees',
    async run(driver) {
      const chat = await driver.open()
      const args = { question: 'Why does it fail?', files: [{ path: 'notes.txt' }] }
      const { last } = await chat.say('Ask for help', [{ tool: 'ask_powerful_model', args }])
      const id = /^Prompt ready: .*?(\w{9}-\w{8})(?:\.md)? \(/.exec(lastResult(last))?.[1]
      assert.ok(id, `no prompt was built: ${lastResult(last)}`)
      assertHas('the prompt', JSON.stringify(await driver.rig.host.api.rpc('dsh-lean/ask-powerful/prompt', id)), NOTE)
      assertHas('the request', everything(last), NOTE, false)
      assertHas('/ask-powerful --list', await chat.command('/ask-powerful --list'), id)
    },
  },
  {
    plugin: 'anchored-standard',
    name: 'opens with three tools and one sentence, then widens',
    async run(driver) {
      const stock = (await (await driver.open()).say('Fix the stock bug')).first
      const { first, last } = await (await driver.open('anchored-standard')).say('Fix the bug', [READ])
      assert.deepEqual(toolNames(first), [SHELL, 'edit', 'read'].sort())
      assert.match(first.system, /^You are [^\n]+$/)
      assertHas('the opening', first.system, 'You are a coding agent', false)
      assertHas('the tool result', lastResult(last), NOTE)
      assert.deepEqual(toolNames(last).sort(), toolNames(stock).sort())
      assertHas('the second request', everything(last), first.system)
    },
  },
  {
    plugin: 'result-trim',
    name: 'refers to lines that the model has, and shows them when asked again',
    async run(driver) {
      const lines = Array.from({ length: 30 }, (_, line) => `this is line number ${line + 1} of a long file`)
      writeFiles(driver.rig.home.workspace, { 'long.txt': lines.join('\n') })
      const read = { tool: 'read', args: { file_path: 'long.txt' } }
      const chat = await driver.open()
      assertHas('the first read', lastResult((await chat.say('Read it', [read])).last), `\n9 ${lines[8]}`)
      assertHas('the second read', lastResult((await chat.say('Read it twice', [read])).last), 'lines 1-30 unchanged')
      assertHas('the third read', lastResult((await chat.say('Show it', [read])).last), `\n9 ${lines[8]}`)
      assertHas('/trim', await chat.command('/trim'), 'tokens saved')
    },
  },
  {
    plugin: 'skill-actions',
    name: 'brings up a skill by its trigger and runs its script',
    async run(driver) {
      const folder = join(driver.rig.home.userHome, '.ponytail/skills/greeter')
      const manifest = {
        name: 'greeter',
        description: 'Greets someone',
        trigger: { type: 'keyword', words: ['greet'] },
        actions: [{ name: 'main', script: 'main.mjs', inputs: ['who'] }],
      }
      writeFiles(folder, {
        'manifest.yaml': JSON.stringify(manifest),
        'prompt.md': 'Greet with {{ warmth }}.',
        'main.mjs': 'console.log(`Hello, ${process.argv[2]}`)',
      })
      using _ = { [Symbol.dispose]: () => rmSync(folder, { recursive: true }) }
      const chat = await driver.open()
      await chat.command('/skills')
      if (process.platform === 'win32') await chat.command('/skills trust greeter --unconfined')
      const run = { tool: 'skill_run', args: { skill: 'greeter', params: { who: 'Ada' } } }
      const { first, last } = await chat.say('Please greet Ada', [run])
      assertHas('the request', transcript(first), 'Greet with {{ warmth }}.')
      assertHas('the tool list', toolNames(first).join(' '), 'skill_run')
      assertHas('the result of skill_run', lastResult(last), 'Hello, Ada')
    },
  },
]
