import {
  compactJson,
  groupByFile,
  relativeListing,
  relativeLocations,
  relativePath,
  shortenMatchNumbers,
  withoutTerminalEffects,
} from './forms/layout.ts'
import { asksAgain, parseWindow, shortenRead } from './forms/read.ts'
import { shortenRepeats } from './forms/repeats.ts'
import { type Call, type History, isMcp, isShell, outputName } from './history.ts'
import { printedByCommand, printedByMcpTool } from './printed.ts'
import type { Reference, ResultBlock } from './record.ts'

export interface Setting {
  /** The folder in which the model's relative paths start. */
  folder: string
  /** This call's number among those of its session. */
  number: number
  /** Absent where nothing may be referred to. */
  history?: History
}

interface Short {
  text: string
  references?: Reference[]
  file?: string
  /** How many lines lost a colon from their number. */
  renumbered?: number
}

/** Fitted to DeepSeek's tokenizer on coding sessions. A dropped colon is one character, but a whole token. */
const CHARS_PER_TOKEN = 3.3
const EXTRA_PER_NUMBER = 0.7

/** The block to send in place of the `original` text of a call that succeeded, or `undefined` if none is cheaper. */
export function trim(call: Call, original: string, setting: Setting): ResultBlock | undefined {
  const { text, references = [], file, renumbered = 0 } = shorten(call, original, setting)
  const savedTokens = Math.round((original.length - text.length) / CHARS_PER_TOKEN + renumbered * EXTRA_PER_NUMBER)
  if (savedTokens <= 0) return undefined
  const record = { tool: call.tool, savedTokens, length: text.length, fullLength: original.length, references }
  return { type: 'text', text, leanTrim: { version: 1, ...record, ...(file === undefined ? { original } : { file }) } }
}

function shorten(call: Call, text: string, setting: Setting): Short {
  const { folder, history } = setting
  if (call.tool === 'read') return shortenFile(text, setting)
  if (call.tool === 'grep') return { text: shortenMatchNumbers(text) }
  if (call.tool === 'edit' || call.tool === 'write') {
    return { text: text.replace(/(?<=^The file |^<path>).*/, (rest) => relativePath(rest, folder)) }
  }
  if (!isShell(call.tool) && !isMcp(call.tool)) return { text }
  const laidOut = layOut(call, text, folder)
  const mayRefer = history && !history.referred.has(outputName(call))
  return mayRefer ? shortenRepeats(laidOut, history.outputs, history.namesakes) : { text: laidOut }
}

function shortenFile(text: string, { folder, number, history }: Setting): Short {
  const window = parseWindow(text)
  if (!window) return { text }
  const earlier = history?.files.get(window.path)
  const mayRefer = earlier && !history?.editMissed && !asksAgain(window, earlier.sources)
  const shown = { ...window, path: relativePath(window.path, folder) }
  const short = shortenRead(shown, history && number, mayRefer ? earlier : undefined)
  return { ...short, file: window.path, renumbered: window.lines.length }
}

function layOut({ tool, args }: Call, text: string, folder: string): string {
  const { printed, moves } = isShell(tool)
    ? printedByCommand(String(args.command), folder)
    : { printed: printedByMcpTool(tool, args), moves: true }
  // In the output of a command that ran elsewhere, the model would take a dot for that other folder.
  const ranHere = !moves && (args.workdir ?? folder) === folder
  switch (printed) {
    case 'report':
      return ranHere ? relativeLocations(withoutTerminalEffects(text), folder) : withoutTerminalEffects(text)
    case 'data':
      return compactJson(withoutTerminalEffects(text))
    case 'paths':
      return ranHere ? relativeListing(text, folder) : text
    case 'matches':
      return groupByFile(ranHere ? relativeListing(text, folder) : text)
    case 'content':
      return text
  }
}
