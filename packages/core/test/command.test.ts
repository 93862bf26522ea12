import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseArgs } from '../src/command/args.ts'
import { dispatch } from '../src/command/dispatch.ts'
import { nearest } from '../src/nearest.ts'
import { toPlainText } from '../src/report.ts'

const echo = (path: string, args?: string, aliases?: string[]) => ({
  path,
  args,
  aliases,
  summary: `does ${path}`,
  run: (given) => ({ title: `${path}(${given.text()})` }),
})
const subcommands = [echo('status', undefined, ['']), echo('note set', '<text…>'), echo('note rm', '<name>')]
const run = (input: string) => dispatch('x', subcommands, input, undefined).then(toPlainText, ({ message }) => message)

test.each([
  ['', 'status()'],
  ['  NOTE   Set  Two  Words ', 'note set(Two  Words)'],
  ['note set “你好 世界”', 'note set(你好 世界)'],
  ['note set "a" and "b"', 'note set("a" and "b")'],
  ["note set don't\r\nC:\\dir", "note set(don't\nC:\\dir)"],
  ['note set "Say "hi" to all"', 'note set(Say "hi" to all)'],
  ["note set 'Don't stop'", "note set(Don't stop)"],
  ['note set “请用“简体”中文”', 'note set(请用“简体”中文)'],
  ['note set "a", "b"', 'note set("a", "b")'],
  ['note set help', expect.stringMatching(/^\/x commands[^]*note set <text…>/)],
  ['note rm', 'Usage: /x note rm <name>'],
  ['note rm a b', 'Usage: /x note rm <name>'],
  ['note st a', '/x note has no subcommand "st". Did you mean "set"? See /x note help.'],
])('/x %j', async (input, expected) => {
  expect(await run(input)).toEqual(expected)
})

test('help lists each subcommand once, and a group its own', async () => {
  expect((await run('help')).match(/does .*/g)).toEqual(['does status', 'does note set', 'does note rm'])
  expect(await run('help note')).toBe(await run('note help'))
  expect((await run('note')).match(/does .*/g)).toEqual(['does note set', 'does note rm'])
})

test('quoted words come back as typed', async () => {
  const word = fc.string({ unit: 'grapheme' }).filter((text) => !text.includes('"'))
  await fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(parseArgs(words.map((text) => `"${text}"`).join(' ')).words).toEqual(words)
    }),
  )
})

test.each([
  ['of', ['off']],
  ['lsit', ['list']],
  ['关闭', []],
  ['ls', []],
  ['lost', ['list']],
])('the nearest to %s', (typed, expected) => {
  expect(nearest(typed, ['on', 'off', 'use', 'test', 'list'])).toEqual(expected)
})
