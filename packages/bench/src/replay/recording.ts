/** What a tool answered, in the terms from which the host can make its own result again. */
export type Outcome =
  /** Lines of a file, from line `first` on, for the real `read` to read. */
  | { kind: 'file'; first: number; lines: string[]; totalLines: number }
  /** The value of one of the host's tools, which that tool renders. */
  | { kind: 'value'; value: object }
  | { kind: 'text'; text: string; isError: boolean }

/** A call by the host's name for the tool, and with the host's arguments. */
export interface Call {
  tool: string
  args: Record<string, unknown>
  outcome: Outcome
}

/** One reply of the model. */
export interface Step {
  think: string
  say: string
  calls: Call[]
  /** A fork began with this step, which its parent's bill holds. */
  isInherited?: boolean
}

export interface Turn {
  message: string
  steps: Step[]
}

export interface Recording {
  id: string
  cwd: string
  /** Each compaction starts another, so that nothing is referred to that the model had lost. */
  conversations: Turn[][]
}

export const NO_ANSWER: Outcome = { kind: 'text', text: 'Error: tool call aborted', isError: true }

/** Sorts a log's messages into turns that a host can play. */
export class Transcript {
  readonly #conversations: Turn[][] = [[]]
  #said: string[] = []

  user(text: string): void {
    if (text.trim() !== '') this.#said.push(text.trim())
  }

  reply(step: Step): void {
    const turns = this.#conversations.at(-1) as Turn[]
    const steps = turns.at(-1)?.steps
    // A reply without a call ends a turn on the host, so it takes a message to go on.
    if (this.#said.length === 0 && steps?.at(-1)?.calls.length) steps.push(step)
    else turns.push({ message: this.#said.join('\n\n') || 'Continue.', steps: [step] })
    this.#said = []
  }

  compact(): void {
    this.#conversations.push([])
  }

  get conversations(): Turn[][] {
    return this.#conversations.filter((turns) => turns.length > 0)
  }
}

export function stepCount({ conversations }: Recording): number {
  return conversations.flat().flatMap(({ steps }) => steps.filter(({ isInherited }) => !isInherited)).length
}
