/** Words for the user: the same in every language, or in English and Chinese. */
export type Text = string | { readonly en: string; readonly zh: string }

export type Block =
  | { kind: 'text'; text: Text; tone?: 'muted' | 'warning' }
  | { kind: 'code'; text: string }
  | { kind: 'facts'; rows: [label: Text, value: Text][] }
  | { kind: 'table'; head: Text[]; rows: (Text | number)[][]; filterable?: boolean }
  | { kind: 'bars'; head: [label: Text, before: Text, now: Text]; rows: [label: Text, before: number, now: number][] }
  | { kind: 'figures'; figures: [label: Text, value: Text, note: Text][] }
  /** Short lists, side by side where there is room. Put the rows that matter most first. */
  | { kind: 'lists'; lists: { title: Text; rows: [lead: Text, text: Text, value: Text][] }[] }
  /** A chart of at most nine series, which only the card shows. */
  | { kind: 'stacks'; title: Text; series: Text[]; columns: Column[]; markLabel: Text }
  /** Blocks that the card shows once the title is clicked. */
  | { kind: 'fold'; title: Text; blocks: Block[] }

interface Column {
  label: Text
  /** One for each series, from the bottom up. */
  sizes: number[]
  marks?: Text[]
}

/** A command's answer. The web UI draws it as a card; other front ends get `toPlainText`. */
export interface Report {
  title: Text
  blocks?: Block[]
}

export function inLocale(text: Text, locale: string): string {
  if (typeof text === 'string') return text
  return locale.startsWith('zh') ? text.zh : text.en
}

export function joinText(parts: readonly Text[], separator = ''): Text {
  const joined = (locale: string) => parts.map((part) => inLocale(part, locale)).join(separator)
  return { en: joined('en'), zh: joined('zh') }
}

export function muted(text: Text): Block {
  return { kind: 'text', text, tone: 'muted' }
}

export function warning(text: Text): Block {
  return { kind: 'text', text, tone: 'warning' }
}

/** The host writes a command's text to the session log, so long tables are cut there. */
const MAX_PLAIN_ROWS = 300
const MAX_PLAIN_LIST_ROWS = 4

export function toPlainText({ title, blocks = [] }: Report): string {
  return [inLocale(title, 'en'), ...blocks.map(plainBlock).filter(Boolean)].join('\n\n')
}

function plainBlock(block: Block): string {
  switch (block.kind) {
    case 'text':
    case 'code':
      return inLocale(block.text, 'en')
    case 'facts':
      return block.rows.map((row) => row.map((cell) => inLocale(cell, 'en')).join(': ')).join('\n')
    case 'table':
    case 'bars': {
      const left = block.rows.length - MAX_PLAIN_ROWS
      return columns([block.head, ...block.rows.slice(0, MAX_PLAIN_ROWS)]) + (left > 0 ? `\n… and ${left} more` : '')
    }
    case 'figures':
      return columns(block.figures)
    case 'lists':
      return block.lists
        .map(({ title, rows }) => `${inLocale(title, 'en')}\n${columns(rows.slice(0, MAX_PLAIN_LIST_ROWS))}`)
        .join('\n\n')
    case 'stacks':
      return ''
    case 'fold':
      return toPlainText(block)
  }
}

function columns(rows: (Text | number)[][]): string {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? String(cell) : inLocale(cell, 'en'))))
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)))
  const line = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')
  return cells.map((row) => line(row).trimEnd()).join('\n')
}
