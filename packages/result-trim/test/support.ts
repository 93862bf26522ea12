import { rebuildResults } from '@dsh-lean/testkit'
import { History } from '../src/history.ts'
import { trim } from '../src/trim.ts'

export const FOLDER = '/home/ada/shop'

export const code = (count: number, tag = 'value') =>
  Array.from({ length: count }, (_, line) =>
    line % 10 === 4 ? '' : `\texport const ${tag}${line + 1} = compute(${line + 1}, 'a longer argument')`,
  )

/** A result in the form of the host's `read`. */
export function readResult(path: string, file: string[], offset = 1, limit = file.length) {
  const body = file.slice(offset - 1, offset - 1 + limit).map((line, index) => `${offset + index}: ${line}`)
  const last = offset + body.length - 1
  const footer =
    last < file.length
      ? `(Showing lines ${offset}-${last} of ${file.length}. Use offset=${last + 1} to continue.)`
      : `(End of file - total ${file.length} lines)`
  return `<path>${FOLDER}/${path}</path>\n<type>file</type>\n<content>\n${body.join('\n')}\n\n${footer}\n</content>`
}

/** A conversation without a host, a call a step. */
export class Chat {
  messages = []
  #history = new History()
  #count = 0

  /** Returns the text that the model is sent. */
  call(tool: string, args: object, original: string, isError = false): string {
    const id = `call-${(this.#count += 1)}`
    const call = { type: 'tool-call', id, name: tool, arguments: JSON.stringify(args) }
    this.messages = [...this.messages, { role: 'assistant', content: [call] }]
    this.#history = this.#history.updatedTo(this.messages)
    const setting = { folder: FOLDER, number: this.#count, history: this.#history }
    const block = (!isError && trim({ tool, args }, original, setting)) || { type: 'text', text: original }
    this.messages = [...this.messages, { role: 'tool', toolCallId: id, isError, content: [block] }]
    return block.text
  }

  read(path: string, file: string[], offset?: number, limit?: number): string {
    return this.call('read', { file_path: path }, readResult(path, file, offset, limit))
  }

  shell(command: string, output: string): string {
    return this.call('bash', { command }, output)
  }

  /** What the model can make of the results, from their text alone. */
  rebuilt(): string[] {
    const textOf = (block) => block.text ?? `${block.name} ${block.arguments}`
    return rebuildResults(this.messages.map(({ role, content: [block] }) => ({ role, text: textOf(block) })))
  }
}
