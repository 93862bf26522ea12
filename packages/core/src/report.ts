/** Words for the user: the same in every language, or in English and Chinese. */
export type Text = string | { readonly en: string; readonly zh: string }

export type Block =
  | { kind: 'text'; text: Text; tone?: 'muted' | 'warning' }
  | { kind: 'code'; text: string }
  | { kind: 'facts'; rows: [label: Text, value: Text][] }
  | { kind: 'table'; head: Text[]; rows: (Text | number)[][]; filterable?: boolean }
  | { kind: 'bars'; head: [label: Text, before: Text, now: Text]; rows: [label: Text, before: number, now: number][] }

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

export function toPlainText({ title, blocks = [] }: Report): string {
  return [inLocale(title, 'en'), ...blocks.map(plainBlock)].join('\n\n')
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
  }
}

function columns(rows: (Text | number)[][]): string {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? String(cell) : inLocale(cell, 'en'))))
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)))
  const line = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')
  return cells.map((row) => line(row).trimEnd()).join('\n')
}
