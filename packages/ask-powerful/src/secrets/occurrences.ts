/** One of the sought texts, where it was found. */
export interface Occurrence {
  sought: string
  start: number
  end: number
}

/**
 * A tree of texts in typed arrays. The libraries make an object for each character, which is too slow for a log with
 * thousands of tokens. State 0 is the root, and also stands for no state.
 */
function treeOf(texts: readonly string[]) {
  const size = texts.reduce((sum, { length }) => sum + length, 2)
  const parents = new Int32Array(size).fill(-1)
  const codes = new Uint16Array(size)
  /** For each state, one more than the index of the text that ends there. */
  const ends = new Int32Array(size)
  // A state's first child is most often the next state. The others, one for each text at most, are hashed.
  const branches = new Int32Array(2 ** Math.ceil(Math.log2(4 * texts.length + 256)))
  const isForked = new Uint8Array(size)
  const shift = Math.clz32(branches.length - 1)

  function slotOf(parent: number, code: number): number {
    for (let slot = Math.imul(parent ^ (code << 16), 0x9e3779b1) >>> shift; ; slot = (slot + 1) % branches.length) {
      const state = branches[slot] ?? 0
      if (state === 0 || (parents[state] === parent && codes[state] === code)) return slot
    }
  }

  function childOf(parent: number, code: number): number {
    if (parents[parent + 1] === parent && codes[parent + 1] === code) return parent + 1
    return isForked[parent] ? (branches[slotOf(parent, code)] ?? 0) : 0
  }

  let count = 0
  for (const [index, text] of texts.entries()) {
    let state = 0
    for (let at = 0; at < text.length; at += 1) {
      const code = text.charCodeAt(at)
      let child = childOf(state, code)
      if (child === 0) {
        child = count += 1
        parents[child] = state
        codes[child] = code
        if (child !== state + 1) [branches[slotOf(state, code)], isForked[state]] = [child, 1]
      }
      state = child
    }
    ends[state] = index + 1
  }
  return { childOf, ends }
}

/** Returns Aho and Corasick's search for all of `sought` at once, which gives the longest that ends at each place. */
export function searchFor(sought: readonly string[]): (text: string) => Occurrence[] {
  const { childOf, ends } = treeOf(sought)
  /** For each state, the longest end of its text that is a state too. */
  const fallbacks = new Int32Array(ends.length)

  function next(from: number, code: number): number {
    for (let state = from; ; state = fallbacks[state] ?? 0) {
      const child = childOf(state, code)
      if (child !== 0 || state === 0) return child
    }
  }

  // All texts are walked a character at a time, so that a state's fallback is finished before it is needed.
  const walks = sought.map((text) => ({ text, state: 0 })).sort((a, b) => b.text.length - a.text.length)
  for (let depth = 0; walks.length > 0; depth += 1) {
    for (const walk of walks) {
      const code = walk.text.charCodeAt(depth)
      const fallback = depth === 0 ? 0 : next(fallbacks[walk.state] ?? 0, code)
      walk.state = childOf(walk.state, code)
      fallbacks[walk.state] = fallback
      ends[walk.state] ||= ends[fallback] ?? 0
    }
    while (walks.at(-1)?.text.length === depth + 1) walks.pop()
  }

  return (text) => {
    const found: Occurrence[] = []
    for (let end = 1, state = 0; end <= text.length; end += 1) {
      state = next(state, text.charCodeAt(end - 1))
      const index = ends[state] ?? 0
      const match = index === 0 ? undefined : sought[index - 1]
      if (match !== undefined) found.push({ sought: match, start: end - match.length, end })
    }
    return found
  }
}
