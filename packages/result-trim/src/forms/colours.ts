// Most colours repeat what the words say. A line keeps its own where they may say more.
// oxlint-disable no-control-regex

/** Colours, erasing the line, and hiding or showing the cursor. */
const STYLING = /(?:\x1b\[(?:[\d;:]*m|[0-2]?K|\?25[hl]))+/g
/** Inverse or on a background, which is how a diff marks the part of a line that differs. */
const HIGHLIGHT = /\x1b\[(?:\d*;)*(?:7|4[0-8]|10[0-7])[;:m]/
const RED = /\x1b\[(?:\d*;)*[39]1[;m]/
const GREEN = /\x1b\[(?:\d*;)*[39]2[;m]/
/** What starts one side of a diff or of an assertion. */
const SIDE = /^\s*(?:E\s+)?(?:[-+<>]|(?:expected|received|actual|got|want|left|right|but was)\b(?:[\w ]{0,20}:)?)/i

export function withoutStyling(text: string): string {
  return text.replace(STYLING, '')
}

export function withoutDecoration(text: string): string {
  if (!text.includes('\x1b')) return text
  const lines = text.split('\n').map((styled) => {
    const plain = withoutStyling(styled)
    const side = SIDE.exec(plain)?.[0]
    return { styled, plain, side: side?.trim(), value: plain.slice(side?.length).trim() }
  })
  const sides = Map.groupBy(
    lines.filter(({ side }) => side),
    ({ value }) => value,
  )
  const twins = new Set(sides.values().flatMap((same) => (same.some(({ side }) => side !== same[0]?.side) ? same : [])))
  return lines
    .map((line) => {
      const { styled, plain, side } = line
      const isMarked = side !== undefined && HIGHLIGHT.test(styled)
      return isMarked || twins.has(line) || setsApart(styled) ? styled : plain
    })
    .join('\n')
}

/** Whether only colour tells two parts of a line apart, as in `oldnew`, or in a red word beside a green one. */
function setsApart(line: string): boolean {
  const pieces = line.split(STYLING)
  const touches = (piece: string, index: number) => /\S/.test(piece.slice(-1)) && /^\S/.test(pieces[index + 1] ?? '')
  return pieces.some(touches) || (RED.test(line) && GREEN.test(line))
}
