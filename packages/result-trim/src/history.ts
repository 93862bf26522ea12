import { isRecord } from '@dsh-lean/core/internal'
import { type ReadSource, readSource } from './forms/read.ts'
import { meantLines, shownLines } from './forms/repeats.ts'
import { GATEWAY } from './names.ts'
import { recordOf, type ResultBlock } from './record.ts'
import { quotationsIn } from './restate.ts'
import { LineIndex, type Source } from './runs.ts'

/** As much of the host's messages as is read here. */
export interface Message {
  role: string
  content: readonly (ResultBlock & { id?: string; name?: string; arguments?: string })[]
  toolCallId?: string
  isError?: boolean
}

export interface Call {
  tool: string
  args: Record<string, unknown>
}

const MAX_QUOTED = 60

export const isShell = (tool: string): boolean => tool === 'bash' || tool === 'pwsh'
export const isMcp = (tool: string): boolean => tool.startsWith('mcp__')

/** How a reference names the output of a call. */
export function outputName({ tool, args }: Call): string {
  if (!isShell(tool)) return `the result of ${tool}`
  const command = String(args.command).trim().replace(/\s+/g, ' ')
  return `the output of \`${command.length > MAX_QUOTED ? `${command.slice(0, MAX_QUOTED).toWellFormed()}…` : command}\``
}

/**
 * What a reference may point at. It is built from the messages of the model's next request and from nothing else, so
 * it holds no result that failed, was cancelled or compacted, or went to another agent.
 */
export class History {
  /** By absolute path. */
  readonly files: Map<string, LineIndex<ReadSource>> = new Map()
  readonly outputs: LineIndex<Source> = new LineIndex()
  /** By name, all that the model may take for an output. Errors and quotations count, though nothing refers to them. */
  readonly namesakes: Map<string, string[][]> = new Map()
  /** The names of the outputs that held a reference when the model last saw them. */
  readonly referred: Set<string> = new Set()
  /** An edit has failed to match since the last read, so the model's picture of a file is wrong. */
  editMissed = false

  #messages: readonly Message[] = []
  #calls: Message['content'] = []

  /** Takes in the new messages. If an old one is gone or changed, it returns a history that is built afresh. */
  updatedTo(messages: readonly Message[]): History {
    if (this.#messages.some((message, index) => message !== messages[index])) return new History().updatedTo(messages)
    for (const message of messages.slice(this.#messages.length)) this.#add(message)
    this.#messages = messages
    return this
  }

  #add({ role, content, toolCallId: callId, isError }: Message): void {
    if (role === 'assistant') this.#calls = content
    if (role === 'user') {
      for (const { name, lines } of content.flatMap(({ text = '' }) => quotationsIn(text)))
        this.#addNamesake(name, lines)
    }
    if (callId === undefined) return
    const call = this.#callOf(callId)
    const name = call && (isShell(call.tool) || isMcp(call.tool)) ? outputName(call) : undefined
    if (name !== undefined) {
      this.#addNamesake(
        name,
        content.flatMap((block) => meantLines(block.text ?? '', recordOf(block)?.references)),
      )
    }
    const [block] = content
    if (block?.text === undefined) return
    const { text } = block
    const record = recordOf(block)
    if (isError) {
      this.editMissed ||= text.includes('old_string was not found')
    } else if (record?.file !== undefined) {
      this.editMissed = false
      // The host's pruner cuts the middle out of a result and leaves its record as it was.
      const source = text.length === record.length && readSource(callId, text, record)
      const reads = this.files.get(record.file) ?? new LineIndex()
      if (source) reads.sources.push(source)
      this.files.set(record.file, reads)
    } else if (name !== undefined) {
      this.outputs.sources.push({ callId, name, lines: shownLines(text) })
      if (record?.references.length) this.referred.add(name)
      else this.referred.delete(name)
    }
  }

  #addNamesake(name: string, lines: string[]): void {
    this.namesakes.set(name, [...(this.namesakes.get(name) ?? []), lines])
  }

  #callOf(callId: string): Call | undefined {
    const { name, arguments: json } = this.#calls.find(({ id }) => id === callId) ?? {}
    if (name === undefined || !(name === GATEWAY || isShell(name) || isMcp(name))) return undefined
    const args = objectOf(json)
    return name === GATEWAY ? { tool: String(args.name), args: objectOf(args.arguments) } : { tool: name, args }
  }
}

function objectOf(given: unknown): Record<string, unknown> {
  try {
    const value: unknown = typeof given === 'string' ? JSON.parse(given) : given
    return isRecord(value) ? value : {}
  } catch {
    return {}
  }
}
