import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { classify } from '../src/classify/classify.ts'
import * as heldOut from './labelled/held-out.ts'
import { score } from './labelled/score.ts'
import * as tuning from './labelled/tuning.ts'

const modeOf = (message: string) => classify(message).mode

test.each([
  ['修复这个报错', 'spec'],
  ['Add a prefix option to the logger', 'react'],
  ['Write a snake game', 'react'],
  ['The build fails on CI with exit code 2', 'spec'],
  ['这个脚本工具跑不起来了', 'spec'],
  ['Write a fix for the race', 'spec'],
  ['Fix the crash when a template holds {{ x }}', 'spec'],
  ['Add a route for /users/{id}', 'react'],
  ['export default function create() {', 'weak'],
  ['Create a bug report template', 'react'],
  ["Don't fix the importer, write a new one", 'react'],
  ['不要加新功能，只修这个问题', 'spec'],
  ['look at src/fix/crash.ts', 'weak'],
  ['```\nfix the bug\n```', 'weak'],
  ['`create a game`', 'weak'],
  ['KeyError: 3', 'spec'],
  ['1. Create a file\n2. Click Save', 'weak'],
  ['1. Create a project\n2. Add a file\n3. The app crashes', 'spec'],
  ['1. 新建项目\n2. 添加文件\n3. 页面白屏', 'spec'],
  ['1. Create a model\n2. Add a route\n3. Write tests for failing cases', 'react'],
  ['我需要一个能自动清理临时文件的工具', 'react'],
  ['我需要一个人帮我修复这个报错', 'spec'],
  ['幫我寫一個貪吃蛇遊戲', 'react'],
  ['請修復登入頁面的錯誤', 'spec'],
  ['Write access to the bucket is denied', 'spec'],
  ['Write a script that reports when access is denied', 'react'],
  ['', 'weak'],
])('%j is %s', (message, mode) => {
  expect(modeOf(message)).toBe(mode)
})

test('the request is found before or after a long paste', () => {
  const paste = `\n\`\`\`\n${'row 1, 2, 3\n'.repeat(100_000)}\`\`\`\n`
  expect(modeOf(`Write a parser for this${paste}`)).toBe('react')
  expect(modeOf(`${paste}Fix the last row`)).toBe('spec')
})

describe.each([
  ['tuning', tuning],
  ['held-out', heldOut],
])('on the %s set', (_, { ordinary, pasted }) => {
  test.each([
    ['ordinary messages', ordinary, 0.9, 0.03],
    ['pasted reports', pasted, 0.55, 0.16],
  ])('%s meet the bar', (_, set, minRight, maxWrong) => {
    const { right, wrong } = score(set)
    expect(right).toBeGreaterThanOrEqual(minRight)
    expect(wrong).toBeLessThanOrEqual(maxWrong)
  })
})

describe('for every message', () => {
  const labelled = fc.constantFrom(...[tuning.ordinary, tuning.pasted].flatMap((set) => Object.values(set).flat()))

  test('a BOM, CRLF and space around it change nothing', async () => {
    await fc.assert(
      fc.property(labelled, (message) => {
        expect(classify(`\uFEFF\r\n  ${message.replaceAll('\n', '\r\n')} \r\n`)).toEqual(classify(message))
      }),
    )
  })

  test('words inside a code fence change nothing', async () => {
    const oneLine = fc.constantFrom(...Object.values(tuning.ordinary).flat())
    await fc.assert(
      fc.property(labelled, oneLine, (message, code) => {
        expect(modeOf(`${message}\n\`\`\`\n// ${code.replaceAll(':', '')}\n\`\`\``)).toBe(modeOf(message))
      }),
    )
  })

  test('the verdict repeats, and a choice has evidence', async () => {
    const noise = fc.array(fc.oneof(labelled, fc.string({ unit: 'binary' }))).map((parts) => parts.join(' '))
    await fc.assert(
      fc.property(noise, (message) => {
        const verdict = classify(message)
        expect(classify(message)).toEqual(verdict)
        expect(['weak', ...verdict.cues.map(({ mode }) => mode)]).toContain(verdict.mode)
      }),
    )
  })
})
