// DSH's own session logs. One that was written under our plugins is read as the stock host would have written it.
import { SHELL } from '@dsh-lean/testkit'
import { z } from 'zod'
import { type Call, NO_ANSWER, type Outcome, type Recording, type Step, Transcript } from './recording.ts'

const NEWEST_FORMAT = 4

const Header = z.object({ id: z.string(), version: z.number(), cwd: z.string().default('/workspace') })
const Text = z.object({
  type: z.string(),
  text: z.string().default(''),
  leanTrim: z.object({ original: z.string().optional() }).optional(),
})
const Block = Text.extend({
  id: z.string().default(''),
  name: z.string().default(''),
  arguments: z.string().default(''),
})
const Reply = z.object({ message: z.object({ content: z.array(Block) }) })
const Said = z.object({ source: z.object({ kind: z.string(), plugin: z.string().optional() }), content: z.array(Text) })
const Answer = z.object({ content: z.array(Text), isError: z.boolean().default(false) })
const Result = z.object({
  // Until format 4 a result was wrapped in a block of its own.
  message: z.looseObject({
    source: z.object({ callId: z.string() }),
    content: z.array(z.looseObject({ type: z.string() })),
  }),
  meta: z.unknown().optional(),
})
const ReadMeta = z.object({
  offset: z.number(),
  totalLines: z.number(),
  lines: z.array(z.object({ text: z.string() })),
})
const Args = z.record(z.string(), z.unknown()).catch({})

/** The host that plays the recording writes these messages itself. */
const WRITTEN_AGAIN = /runtime-context|system-prompt|time-context|repeat-tool-reminder|max-compact|result-trim/

export function isDshLog([header]: readonly Record<string, unknown>[]): boolean {
  return header?.type === 'session' && 'version' in header
}

export function readDshLog([header, ...events]: readonly Record<string, unknown>[]): Recording {
  const { id, version, cwd } = Header.parse(header)
  if (version > NEWEST_FORMAT) throw new Error(`it has log format ${version}, and the newest known is ${NEWEST_FORMAT}`)
  const transcript = new Transcript()
  const steps: Step[] = []
  const asked = new Map<string, Call>()

  for (const { type, data, surfaceOp = 'append' } of events) {
    if (type === 'session/end-seed' && Args.parse(data).inherited) for (const step of steps) step.isInherited = true
    if (type === 'user/message') {
      const { source, content } = Said.parse(data)
      if (surfaceOp !== 'append') transcript.compact()
      if (!WRITTEN_AGAIN.test(source.plugin ?? source.kind)) transcript.user(textOf(content, 'text'))
    }
    if (surfaceOp !== 'append') continue
    if (type === 'assistant/message') {
      const { content } = Reply.parse(data).message
      const blocks = content.filter((block) => block.type === 'tool-call')
      const calls = blocks
        .filter(({ name }) => name !== 'mc_discover')
        .map((block) => [block.id, callOf(block)] as const)
      for (const [callId, call] of calls) asked.set(callId, call)
      // The lazy arm makes its own searches.
      if (calls.length === 0 && blocks.length > 0) continue
      const step = {
        think: textOf(content, 'reasoning'),
        say: textOf(content, 'text'),
        calls: calls.map(([, call]) => call),
      }
      steps.push(step)
      transcript.reply(step)
    }
    if (type === 'tool/result') {
      const result = Result.parse(data)
      const call = asked.get(result.message.source.callId)
      if (call) call.outcome = outcomeOf(call.tool, result)
    }
  }
  return { id, cwd, conversations: transcript.conversations }
}

function textOf(blocks: z.infer<typeof Text>[], type: string): string {
  return blocks.flatMap((block) => (block.type === type ? (block.leanTrim?.original ?? block.text) : [])).join('\n')
}

function argsOf(given: unknown): Record<string, unknown> {
  try {
    return Args.parse(typeof given === 'string' ? JSON.parse(given) : given)
  } catch {
    return {}
  }
}

function callOf({ name, arguments: json }: z.infer<typeof Block>): Call {
  const given = argsOf(json)
  const [tool, args] = name === 'mc_call' ? [String(given.name), argsOf(given.arguments)] : [name, given]
  return { tool: tool === 'bash' || tool === 'pwsh' ? SHELL : tool, args, outcome: NO_ANSWER }
}

function outcomeOf(tool: string, { message, meta }: z.infer<typeof Result>): Outcome {
  const { content, isError } = Answer.parse(message.content[0]?.type === 'tool-result' ? message.content[0] : message)
  const read = tool === 'read' && !isError ? ReadMeta.safeParse(meta).data : undefined
  if (!read) return { kind: 'text', text: textOf(content, 'text'), isError }
  return { kind: 'file', first: read.offset, lines: read.lines.map(({ text }) => text), totalLines: read.totalLines }
}
