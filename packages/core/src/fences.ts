const FENCE = /^[ \t>]*(`{3,}(?!.*`)|~{3,})(.*)/
/** Enough for any fence line, and it keeps the search linear on one endless line. */
const MAX_FENCE_CHARS = 200

/** Markdown with `gap` in place of each fenced block. A block that is never closed runs to the end. */
export function withoutFences(markdown: string, gap = ''): string {
  const kept: string[] = []
  let fence: string | undefined
  for (const line of markdown.split('\n')) {
    const [, mark, rest] = FENCE.exec(line.slice(0, MAX_FENCE_CHARS)) ?? []
    if (fence === undefined) {
      fence = mark
      kept.push(mark ? gap : line)
    } else if (mark?.startsWith(fence) && !rest?.trim()) fence = undefined
  }
  return kept.join('\n')
}
