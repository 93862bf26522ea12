import type { Finding, Prompt } from './record.ts'

type Marked = Pick<Prompt, 'text' | 'findings'>

/** Swaps the text of each finding for which `replacementOf` has one: a mark for a value, or a value for a mark. */
export function replaceFindings(
  marked: Marked,
  replacementOf: (finding: Finding, index: number) => string | undefined,
): Marked {
  let [text, position] = ['', 0]
  const findings = marked.findings.map((finding, index) => {
    const replacement = replacementOf(finding, index)
    const shown = replacement ?? marked.text.slice(finding.start, finding.end)
    text += marked.text.slice(position, finding.start) + shown
    position = finding.end
    const isRemoved = replacement === undefined ? finding.isRemoved : !finding.isRemoved
    return { ...finding, isRemoved, start: text.length - shown.length, end: text.length }
  })
  return { text: text + marked.text.slice(position), findings }
}
