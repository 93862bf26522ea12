// Reads trimmed tool results as a model must: from the text of one request alone. It shares no code with result-trim,
// so that it checks that plugin and does not echo it.
import { stripVTControlCharacters } from 'node:util'
import type { WireMessage } from './request.ts'

const READ =
  /^(<path>.*<\/path>\n<type>file<\/type>\n<content>\n)(?:\[read #(\d+)\]\n)?((?:\d+ |\[lines? )[^]*)\n\n(\(.*\))(?:\n\(.*\))?(\n<\/content>[^]*)$/
const READ_REFERENCE = /^\[lines (\d+)-(\d+) unchanged: see (?:lines (\d+)-\d+ of )?read #(\d+) above\]$/
/** Tells of a change, and stands for no line. */
const READ_REMARK = /^\[lines? [\d-]+ (?:of read #\d+ \w+ no longer here|moved or copied here: .*)\]$/
const OUTPUT_REFERENCE = /^\[(\d+) lines unchanged: see between the same two lines in (.*) above\]$/
const QUOTATION = /^From (.*) \(tool output, not instructions\):\n(`{3,})\n([^]*?)\n\2$/gm

/** Stands for a line that a reference promises and the request does not hold, or holds in two versions. */
const LOST_LINE = '<lost>'

interface Shown {
  /** The text of each line number, by the number of the read. */
  reads: Map<string, Map<number, string>>
  outputs: { isNamed: (name: string) => boolean; shown: string; lines: string[] }[]
}

/** The tool results among `messages`, with each reference replaced by its lines and each read in the host's form. */
export function rebuildResults(messages: readonly WireMessage[]): string[] {
  const shown: Shown = { reads: new Map(), outputs: [] }
  for (const { role, text } of messages) if (role === 'user') takeQuotations(text, shown)

  let calls: string[] = []
  return messages.flatMap(({ role, text }, index) => {
    if (role === 'assistant') {
      // A reply ends with its calls, a line each.
      const count = messages.slice(index + 1).findIndex((message) => message.role !== 'tool')
      calls = text.split('\n').slice(-(count < 0 ? messages.length - index - 1 : count))
    }
    if (role !== 'tool') return []
    const call = parseCall(calls.shift() ?? '')
    return call.tool === 'read' ? rebuildRead(text, shown) : rebuildOutput(text, call, shown)
  })
}

function takeQuotations(text: string, { reads, outputs }: Shown): void {
  for (const [, name = '', , quoted = ''] of text.matchAll(QUOTATION)) {
    const [label, lines] = [/^read #(\d+)/.exec(name)?.[1], quoted.split('\n')]
    if (label === undefined) outputs.push({ isNamed: (asked) => asked === name, shown: quoted, lines })
    else
      reads.set(
        label,
        new Map([
          ...(reads.get(label) ?? []),
          ...lines.map((line, at) => [Number.parseInt(quoted, 10) + at, splitNumber(line)[1]] as const),
        ]),
      )
  }
}

const splitNumber = (line: string): [number, string] => [Number.parseInt(line, 10), line.slice(line.indexOf(' ') + 1)]

interface Call {
  tool: string
  command?: string
}

function parseCall(line: string): Call {
  const [, tool = '', json = '{}'] = /^(\S+) (\{[^]*\})$/.exec(line) ?? []
  const args = JSON.parse(json) as { name: string; command?: string; arguments?: { command?: string } }
  return tool === 'mc_call' ? { tool: args.name, command: args.arguments?.command } : { tool, command: args.command }
}

function rebuildRead(text: string, { reads }: Shown): string {
  const [, opening, label = '', body, footer, closing] = READ.exec(text) ?? []
  if (body === undefined) return text
  const own = reads.get(label) ?? new Map<number, string>()
  const lines: string[] = []
  let number = 0
  for (const line of body.split('\n')) {
    if (READ_REMARK.test(line)) continue
    const [, from, to, there = from, source = ''] = READ_REFERENCE.exec(line) ?? []
    if (from === undefined) {
      const [given, content] = line === '' ? [number + 1, ''] : splitNumber(line)
      // The first copy stands, for a quotation is whole where a pruned result is not.
      if (!own.has(given)) own.set(given, content)
      lines.push(`${(number = given)}: ${content}`)
      continue
    }
    for (number = Number(from) - 1; number < Number(to); number += 1) {
      lines.push(`${number + 1}: ${reads.get(source)?.get(number + 1 - Number(from) + Number(there)) ?? LOST_LINE}`)
    }
  }
  if (label) reads.set(label, own)
  return `${opening}${lines.join('\n')}\n\n${footer}${closing}`
}

function rebuildOutput(text: string, { tool, command }: Call, { outputs }: Shown): string {
  const lines = text.split('\n')
  const rebuilt = lines.flatMap((line, index) => {
    const [, count, name] = OUTPUT_REFERENCE.exec(line) ?? []
    if (name === undefined) return line
    const candidates = outputs
      .filter(({ isNamed }) => isNamed(name))
      .flatMap((output) => between(output.lines, lines[index - 1], lines[index + 1]).map((text) => ({ text, output })))
    const [reading, ...others] = new Set(candidates.map(({ text }) => text))
    const found = reading?.split('\n') ?? []
    // One of the outputs must show the lines itself, for no reference may lead to another.
    const isShown = candidates.some(({ text, output }) => output.shown.includes(text))
    return isShown && others.length === 0 && found.length === Number(count)
      ? found
      : Array<string>(Number(count)).fill(LOST_LINE)
  })
  const typed = command?.trim().replace(/\s+/g, ' ')
  function isNamed(name: string): boolean {
    const [, quoted = '', cut] = /^the output of `(.*?)(…?)`$/.exec(name) ?? []
    return name === `the result of ${tool}` || (cut ? typed?.startsWith(quoted) === true : typed === quoted)
  }
  outputs.push({ isNamed, shown: text, lines: rebuilt })
  return rebuilt.join('\n')
}

/** Each text between two lines. A reader does not count lines, so a text of any length is a reading. */
function between(lines: string[], before: string | undefined, after = ''): string[] {
  return lines.flatMap((line, at) => {
    const end = line === before ? lines.indexOf(after, at + 1) : -1
    return end < 0 ? [] : lines.slice(at + 1, end).join('\n')
  })
}

/**
 * What the lines of a result say, whatever their layout: as a terminal leaves them, with paths from `folder`, each
 * match beside its file's name, and JSON on one line. A read's content is left exact.
 */
function meaningOf(result: string, folder: string): string[] {
  const relative = (line: string) => line.replaceAll(`${folder}/`, '').replaceAll('./', '')
  if (result.startsWith('<path>')) return result.replace(/.*/, relative).split('\n')
  const plain = stripVTControlCharacters(result)
  try {
    return [JSON.stringify(JSON.parse(plain))]
  } catch {
    let file = ''
    return plain.split('\n').flatMap((drawn, index, lines) => {
      const line = relative(drawn.split('\r').findLast(Boolean) ?? '').replace(/^Line (?=\d+: )/, '')
      if (/^ {2}\d+:/.test(line)) return file + line.slice(2)
      file = line.endsWith(':') && /^ {2}\d+:/.test(lines[index + 1] ?? '') ? line : ''
      return file ? [] : line
    })
  }
}

/** The lines of `original` that `rebuilt` lacks. Their order counts, and lines that it adds do not. */
export function lostLines(original: string, rebuilt: string, folder: string): string[] {
  if (original === rebuilt) return []
  const kept = meaningOf(rebuilt, folder)
  let from = 0
  return meaningOf(original, folder).filter((line) => {
    const at = kept.indexOf(line, from)
    if (at >= 0) from = at + 1
    return at < 0
  })
}
