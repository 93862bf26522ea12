import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createMatcher } from '../src/triggers/match.ts'
import { on, skillOf } from './support.ts'

const matches = (word: string, message: string) => createMatcher([skillOf('s', on(word))])(message).hits.length > 0

test.each([
  ['git', 'check the last digit', false],
  ['git', 'github', false],
  ['git', 'clone https://example.com/team/app.git please', false],
  ['git', 'from git@example.com:team/app.git', false],
  ['git', '看看https://example.com/app.git，再用git提交', true],
  ['example.com', 'open https://example.com/watch', true],
  ['git', 'Is GIT, slow?', true],
  ['git', '用git提交', true],
  ['git', 'ｇｉｔ', true],
  ['daily report', 'a daily\r\n  report', true],
  ['daily report', 'daily reports', false],
  ['daily report', 'daily `x` report', false],
  ['生成日报', '请帮我生成日报吧', true],
  ['c++', 'in C++17', true],
  ['c++', 'in c', false],
  ['café', 'cafés', false],
  ['git', 'run `git status`', false],
  ['git', 'see\r\n```sh\r\ngit\r\n```\r\n', false],
  ['git', '````\n```\ngit\n````', false],
  ['git', '~~~\nnever closed git', false],
  ['git', '```\r\ncode\r\n```\r\nthen git', true],
  ['git', '```code``` then git', true],
])('%s in %j is %s', (word, message, expected) => {
  expect(matches(word, message)).toBe(expected)
})

test('a request at either end of a huge paste is found', () => {
  const paste = 'lorem ` ipsum '.repeat(100_000)
  expect([matches('git', `git\n${paste}`), matches('git', `${paste}\ngit`)]).toEqual([true, true])
})

test('priority, then the longest match, then the name decides, in any order of loading', async () => {
  const skills = [
    skillOf('urgent', { ...on('the'), priority: 1 }),
    skillOf('regex', { trigger: { patterns: ['the daily rep.rt'] } }),
    skillOf('long', on('report', 'daily report')),
    skillOf('a-short', on('report')),
    skillOf('b-short', on('Report')),
  ]
  await fc.assert(
    fc.property(fc.shuffledSubarray(skills, { minLength: 1 }), (loaded) => {
      const ranked = createMatcher(loaded)('The daily report').hits.map(({ skill }) => skill)
      expect(ranked).toEqual(skills.filter((skill) => loaded.includes(skill)))
    }),
  )
})

test('an English keyword matches exactly when its words stand in the message', async () => {
  const words = (maxLength: number) => fc.array(fc.stringMatching(/^[abA]{1,2}$/), { minLength: 1, maxLength })
  await fc.assert(
    fc.property(words(2), words(12), (keyword, message) => {
      const spaced = (list: string[]) => ` ${list.join(' ').toLowerCase()} `
      expect(matches(keyword.join(' '), message.join(' '))).toBe(spaced(message).includes(spaced(keyword)))
    }),
    { numRuns: 60 },
  )
})
