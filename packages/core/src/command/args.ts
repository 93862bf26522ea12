/** What the user typed after a subcommand. */
export interface Args {
  /** Split at white space; a quoted run is one word. */
  readonly words: readonly string[]
  /** Everything from word `index` on, as typed, less one pair of quotes around all of it. */
  text(index?: number): string
  /** The same arguments without the first `count` words. */
  after(count: number): Args
}

// A quote opens only at the start of a word and closes only at the end of one, so "don't" and C:\dir need no escapes.
const WORD = /"([^"]*)"(?!\S)|'([^']*)'(?!\S)|“([^“”]*)”(?!\S)|「([^「」]*)」(?!\S)|\S+/g

// The outer pair is told from "a" and "b" by the next quote, which opens or is an apostrophe.
const QUOTES_WITHIN_QUOTES = /^(?:"[^"]*\s"[^\s"].*"|'[^']*\w'\w.*'|“[^“”]*“.*”|‘[^‘’]*’)$/s

export function parseArgs(input: string): Args {
  const line = input.replaceAll('\r\n', '\n')
  const matches = [...line.matchAll(WORD)]
  const words = matches.map((match) => match[1] ?? match[2] ?? match[3] ?? match[4] ?? match[0])
  const from = (index: number) => line.slice(matches[index]?.index ?? line.length).trimEnd()
  return {
    words,
    text(index = 0) {
      if (QUOTES_WITHIN_QUOTES.test(from(index))) return from(index).slice(1, -1)
      return index === words.length - 1 ? (words[index] ?? '') : from(index)
    },
    after: (count) => parseArgs(from(count)),
  }
}
