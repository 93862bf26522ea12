import { z } from 'zod'

export const FORMAT_VERSION = 1

const Text = z.union([z.string(), z.object({ en: z.string(), zh: z.string() })])

/** A row of the card: a file, a diff, or a field that was cut or redacted. */
const Item = z.object({
  name: Text,
  /** `adjusted` is all there, but not as it was asked for. */
  state: z.enum(['whole', 'adjusted', 'cut', 'left-out']),
  /** The first and the last line of the file that the prompt shows. */
  lines: z.tuple([z.int(), z.int()]).optional(),
  notes: z.array(Text),
  secrets: z.int(),
})

/** What is kept beside a prompt's text. */
export const PromptRecord = z.object({
  version: z.literal(FORMAT_VERSION),
  number: z.int(),
  by: z.enum(['model', 'subagent', 'user']),
  title: z.string(),
  items: z.array(Item),
})

export type Item = z.infer<typeof Item>
export type Author = z.infer<typeof PromptRecord>['by']

export interface Prompt extends Omit<z.infer<typeof PromptRecord>, 'version'> {
  id: string
  text: string
  /** The file that holds `text`, unless it is kept in memory. */
  path?: string
}
