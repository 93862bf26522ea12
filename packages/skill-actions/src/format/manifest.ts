import { z } from 'zod'
import { listOf, mapping, Mode, Scope, Word } from '../config.ts'
import { MAX_NAME_LENGTH, NAME } from './names.ts'

const SPELLED_FLAGS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }))

export const Flag = z.preprocess(
  (input) => (typeof input === 'string' ? (SPELLED_FLAGS.get(input.trim().toLowerCase()) ?? input) : input),
  z.boolean(),
)

const Name = z
  .string()
  .trim()
  .max(MAX_NAME_LENGTH)
  .regex(NAME, 'expected letters and digits joined by - _ or . such as projectA.daily-report')

const Grants = listOf(Word)
  .refine((paths) => paths.length <= 64, 'expected at most 64 paths')
  .default([])

const Switch = mapping({ enabled: Flag.default(false) }).prefault({})

const Trigger = mapping({
  type: z.preprocess((type) => String(type).trim().toLowerCase(), z.enum(['keyword', 'regex'])).optional(),
  words: listOf(Word).default([]).describe('Whole words in any case; Chinese and Japanese by substring'),
  patterns: listOf(z.string().min(1)).default([]).describe('JavaScript regular expressions, matched in any case'),
})

const Action = mapping({
  name: Name,
  script: Word.describe("A .py, .js, .mjs, .cjs, .sh or .ps1 file in the skill's folder"),
  inputs: listOf(Word).default([]).describe('The parameters that become its arguments, in order'),
})
export type Action = z.output<typeof Action>

export const Manifest = mapping({
  name: Name.describe('May be namespaced: projectA.daily-report'),
  description: z.string().trim().min(1).describe('The model picks the skill by this'),
  version: Word.optional(),
  trigger: Trigger.prefault({}),
  priority: z.number().default(0).describe('The higher one wins when two skills match'),
  enabled: Flag.optional(),
  mode: Mode.optional(),
  scope: Scope.optional().describe('Where the skill applies in scoped mode'),
  param_schema: z.record(z.string(), z.unknown()).optional().describe('JSON Schema of the parameters'),
  actions: listOf(Action).default([]),
  prompt_file: Word.default('prompt.md'),
  permissions: mapping({
    file: mapping({ read: Grants, write: Grants }).prefault({}).describe('Paths, relative to the workspace'),
    network: Switch,
    shell: Switch.describe('Whether an action may be a shell script'),
  }).prefault({}),
})
export type Manifest = z.output<typeof Manifest>
