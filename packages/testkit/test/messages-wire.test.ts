import { boot, lastResult, reshape, toolNames } from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import { messages } from '../src/wire/messages.ts'

test("the host's Messages client gets words, parallel calls and usage from the scripted model", async () => {
  await using rig = await boot({ ...reshape('messages-wire'), files: { 'a.txt': 'alpha', 'b.txt': 'beta' } })
  const session = await rig.open()
  const read = (file_path: string) => ({ tool: 'read', args: { file_path }, say: 'Reading.' })
  const turn = await session.say('read both', [[read('a.txt'), read('b.txt')], 'Both are short.'])

  expect(JSON.parse(turn.first.raw).tools[0]).toHaveProperty('input_schema')
  expect(toolNames(turn.first)).toContain('read')
  expect(turn.first.system).toContain('You are a coding agent')
  expect(turn.results).toEqual([expect.stringContaining('alpha'), expect.stringContaining('beta')])
  expect(turn.last.messages.find(({ role }) => role === 'assistant')?.text).toBe(
    'Reading.\nread {"file_path":"a.txt"}\nread {"file_path":"b.txt"}',
  )
  const answer = (await session.events()).findLast(({ type }) => type === 'assistant/message')
  expect(JSON.stringify(answer?.data.message)).toContain('Both are short.')
  expect(answer?.data).toHaveProperty(
    'usage.cacheReadTokens',
    expect.toSatisfy((tokens) => tokens > 5000),
  )
})

test('joined user messages come apart, and a system update is not part of the system text', () => {
  const text = (words: string) => ({ type: 'text', text: words })
  const request = messages.parse(
    JSON.stringify({
      system: 'Be brief.',
      tools: [{ type: 'web_search_20250305', name: 'web_search' }],
      messages: [
        { role: 'user', content: [{ type: 'tool_result', content: [text('ran'), { type: 'image' }] }, text('go on')] },
        { role: 'system', content: [text('Be thorough.')] },
      ],
    }),
  )
  expect(request).toMatchObject({ system: 'Be brief.', tools: [] })
  expect(request.messages.map(({ role }) => role)).toEqual(['tool', 'user', 'system'])
  expect(lastResult(request)).toBe('ran\n[image]')
})
