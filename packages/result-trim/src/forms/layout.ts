// Cheaper layouts of the same text. None of them may be applied to a file's own content: see printed.ts.

import { withoutDecoration, withoutStyling } from './colours.ts'

/** What changes as a progress line is redrawn: figures, bars and spinners. */
const MOTION = /[\d\s.,#=>*|/\\\-\u2500-\u259f\u2800-\u28ff]+/g

/** Drops colours that only decorate, and each drawing of a progress line that the next one only brings up to date. */
export function withoutTerminalEffects(text: string): string {
  const plain = withoutDecoration(text)
  if (!plain.includes('\r')) return plain
  function lastDrawings(line: string): string {
    const drawings = line.split('\r')
    const words = drawings
      .map(withoutStyling)
      .map((drawing) => (drawing === '' ? undefined : drawing.replace(MOTION, '')))
    return drawings
      .filter((_, index) => index === words.length - 1 || isKept(words[index], words[index + 1]))
      .join('\r')
  }
  return plain.split('\n').map(lastDrawings).join('\n')
}

function isKept(words: string | undefined, next: string | undefined): boolean {
  return words !== undefined && words !== next
}

const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g

/** Takes the white space out of a text that is one JSON value. Numbers and escapes stay as they were written. */
export function compactJson(text: string): string {
  if (!/^[[{]\r?\n/.test(text)) return text
  try {
    JSON.parse(text)
  } catch {
    return text
  }
  return text.replace(STRING_OR_SPACE, '$1')
}

/** `path` from `folder` if it lies inside, else as it is. */
export function relativePath(path: string, folder: string): string {
  const isInside = path.startsWith(folder) && /^[/\\]./.test(path.slice(folder.length))
  return isInside ? path.slice(folder.length + 1) : path
}

/** A path at the start of a line or of a stack frame says where. Anywhere else it may be data, as in a failed assertion. */
const BEFORE_LOCATION = /^\s*(?:at (?:.* \()?|File "|--> )?$/
const AFTER_LOCATION = /^[/\\][^\s:"]+(?::\d|", line \d)/

/** Writes the `folder` of each `path:line` as a dot. */
export function relativeLocations(text: string, folder: string): string {
  return mapLinesWith(text, folder, (before, after) => BEFORE_LOCATION.test(before) && AFTER_LOCATION.test(after))
}

/** Writes `folder` as a dot at the start of each line of a list of paths. */
export function relativeListing(text: string, folder: string): string {
  return mapLinesWith(text, folder, (before, after) => before === '' && /^[/\\]/.test(after))
}

function mapLinesWith(text: string, folder: string, isPath: (before: string, after: string) => boolean): string {
  if (!text.includes(folder)) return text
  function shorten(line: string): string {
    const at = line.indexOf(folder)
    const [before, after] = [line.slice(0, at), line.slice(at + folder.length)]
    return at >= 0 && isPath(before, after) ? `${before}.${after}` : line
  }
  return text.split('\n').map(shorten).join('\n')
}

const MATCH_IN_FILE = /^((?!\d)[^\s:]+):(?=\d+:)/

/** Names each file once in the output of `grep -n`, above its matches. */
export function groupByFile(text: string): string {
  const lines = text.split('\n')
  if (lines.some((line) => /^ {2}\d+:/.test(line))) return text
  const files = lines.map((line) => MATCH_IN_FILE.exec(line)?.[1])
  function shorten(line: string, index: number): string {
    const file = files[index]
    if (file === undefined) return line
    const match = `  ${line.slice(file.length + 1)}`
    if (file === files[index - 1]) return match
    return file === files[index + 1] ? `${file}:\n${match}` : line
  }
  return lines.map(shorten).join('\n')
}

/** The host's `grep` groups by file already, and starts each match with `Line 12: `. */
export function shortenMatchNumbers(text: string): string {
  return text.replace(/(^|\n)Line (\d+): /g, '$1$2: ')
}
