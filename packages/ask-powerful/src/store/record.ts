import { z } from 'zod'

export const FORMAT_VERSION = 2

const Text = z.union([z.string(), z.object({ en: z.string(), zh: z.string() })])

/** A row of the card: a file, a diff, or a field that was cut. */
const Item = z.object({
  name: Text,
  /** `adjusted` is all there, but not as it was asked for. */
  state: z.enum(['whole', 'adjusted', 'cut', 'left-out']),
  /** The first and the last line of the file that the prompt shows. */
  lines: z.tuple([z.int(), z.int()]).optional(),
  notes: z.array(Text),
  /** Version 1 only counted an item's secrets. */
  secrets: z.int().optional(),
})

/** A place in the text that has a secret's mark, or a doubtful value. It never holds a removed value. */
const Finding = z.object({
  /** Equal values have the same number. */
  number: z.int(),
  kind: z.string(),
  isRemoved: z.boolean(),
  /** The file or field, and the line in it. */
  name: Text,
  line: z.int(),
  start: z.int(),
  end: z.int(),
})

/** What is kept beside a prompt's text. */
export const PromptRecord = z.object({
  version: z.literal([1, FORMAT_VERSION]),
  number: z.int(),
  by: z.enum(['model', 'subagent', 'user']),
  title: z.string(),
  items: z.array(Item),
  findings: z.array(Finding).default([]),
  /** Of the text that the findings' offsets belong to. */
  digest: z.string().optional(),
})

export type Item = z.infer<typeof Item>
export type Finding = z.infer<typeof Finding>
export type Author = z.infer<typeof PromptRecord>['by']

export interface Prompt extends Omit<z.infer<typeof PromptRecord>, 'version' | 'digest'> {
  id: string
  text: string
  /** The file that holds `text`, unless it is kept in memory. */
  path?: string
}

export type Draft = Pick<Prompt, 'title' | 'text' | 'items' | 'findings'>

const MAX_TITLE_CHARS = 160

/** The first line of a prompt's task. It is taken from the text, so that it holds nothing that was removed from that. */
export function titleOf(text: string): string {
  const [, line = ''] = /^## .*\n\n(?:`{3,}markdown\n)?(.*)/m.exec(text) ?? []
  return line.length > MAX_TITLE_CHARS ? `${line.slice(0, MAX_TITLE_CHARS).toWellFormed()}…` : line
}
