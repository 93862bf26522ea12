import { countTokens } from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import { announcedId } from '../src/handle.ts'
import { statusOf } from '../src/status.ts'
import type { Prompt } from '../src/store/record.ts'

// Letters and digits by turns: no id takes more tokens.
const id = '0m1x2g3k4-a1b2c3d4'
const prompt: Prompt = { id, number: 1, by: 'model', title: '', text: 'x'.repeat(30_000), items: [], findings: [] }

test.each([
  ['model', true],
  ['model', false],
  ['subagent', true],
  ['subagent', false],
] as const)('the status for a %s (web UI: %s) is at most 60 tokens', (by, hasPage) => {
  const path = `/home/ada/.dsh/dsh-lean/headless/ask-powerful/${id}.md`
  expect(countTokens(statusOf({ ...prompt, by, path }, hasPage))).toBeLessThanOrEqual(60)
})

test('the id is read back from a Windows path with spaces and brackets', () => {
  const path = `C:\\Users\\Ada (work)\\.dsh\\${id}.md`
  expect(announcedId({ text: statusOf({ ...prompt, path }, false) })).toBe(id)
})
