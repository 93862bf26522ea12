// Long patterns are put together from short ones. Every repeat in them is bounded or cannot restart, so time is linear.

export const anyOf = (...parts: RegExp[]): RegExp => new RegExp(`(?:${parts.map(({ source }) => source).join('|')})`)

export const maybe = (...parts: RegExp[]): RegExp => new RegExp(`${anyOf(...parts).source}?`)

/** The parts one behind the other, for `matchAt`. */
export const sticky = (...parts: RegExp[]): RegExp => new RegExp(parts.map(({ source }) => source).join(''), 'y')

/** What a sticky pattern matches at an offset. */
export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset
  return pattern.exec(text)
}

/** Whether a sticky pattern matches at an offset, or a global one from there on. Its `lastIndex` is then where the match ends. */
export function isAt(pattern: RegExp, text: string, offset: number): boolean {
  pattern.lastIndex = offset
  return pattern.test(text)
}

/** Where each match of a `dg` pattern has its last group that took part, and that group's text. */
export function* capturesOf(text: string, pattern: RegExp): Generator<{ value: string; start: number; end: number }> {
  // `matchAll` would copy the pattern, which costs more than searching a short text.
  for (let match, from = 0; (match = matchAt(pattern, text, from));) {
    from = match.index + (match[0].length || 1)
    const [start, end] = match.indices?.findLast(Boolean) ?? [0, 0]
    yield { value: text.slice(start, end), start, end }
  }
}
