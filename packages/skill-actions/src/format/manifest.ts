import { inLocale, type Text } from '@dsh-lean/core/internal'
import { z } from 'zod'
import { listOf, mapping, Mode, Scope, Word } from '../config.ts'
import { messages } from '../locales/index.ts'
import { MAX_NAME_LENGTH, NAME } from './names.ts'

const SPELLED_FLAGS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }))

export const Flag = z.preprocess(
  (input) => (typeof input === 'string' ? (SPELLED_FLAGS.get(input.trim().toLowerCase()) ?? input) : input),
  z.boolean(),
)

/** The options of a refinement whose fault is told in both languages. */
export const saying = (text: Text): z.core.$ZodCustomParams => ({ error: inLocale(text, 'en'), params: { text } })

const matching = (pattern: RegExp, expected: Text) =>
  z
    .string()
    .trim()
    .refine((text) => pattern.test(text), saying(expected))
    .meta({ pattern: pattern.source })

const Name = matching(NAME, messages.expectedName).max(MAX_NAME_LENGTH)

const Paths = listOf(Word)
  .refine((paths) => paths.length <= 64, saying(messages.expectedFewerPaths))
  .default([])

const Switch = mapping({ enabled: Flag.default(false) }).prefault({})

const Trigger = mapping({
  type: z.preprocess((type) => String(type).trim().toLowerCase(), z.enum(['keyword', 'regex'])).optional(),
  words: listOf(Word).default([]).describe('Whole words in any case; Chinese and Japanese by substring'),
  patterns: listOf(z.string().min(1)).default([]).describe('JavaScript regular expressions, matched in any case'),
})
export type Trigger = z.output<typeof Trigger>

const Input = z.strictObject({
  input: Word.describe('The parameter. If it is omitted, nothing is passed'),
  flag: Word.optional().describe('Goes before the value, or alone for true. One that ends in = is joined to the value'),
})
export type Input = z.output<typeof Input>

const Action = mapping({
  name: Name,
  script: Word.describe("A Python, JavaScript, TypeScript, shell or PowerShell file in the skill's folder"),
  inputs: listOf(Word).default([]).describe('The parameters that become its arguments; an omitted one is empty'),
  args: listOf(z.union([z.string(), z.number(), z.boolean(), Input]))
    .optional()
    .describe('In place of inputs: literals, flags and parameters'),
})
export type Action = z.output<typeof Action>

export const Manifest = mapping({
  name: Name.optional().describe('May be namespaced: projectA.daily-report. Needed unless SKILL.md has it'),
  description: z.string().trim().min(1).optional().describe('The model picks by this. Needed unless SKILL.md has it'),
  version: Word.optional(),
  trigger: Trigger.prefault({}),
  priority: z.number().default(0).describe('The higher one wins when two skills match'),
  enabled: Flag.optional(),
  mode: Mode.optional(),
  scope: Scope.optional().describe('Where the skill applies in scoped mode'),
  param_schema: z.record(z.string(), z.unknown()).optional().describe('JSON Schema of the parameters'),
  actions: listOf(Action).default([]),
  run_all: Flag.default(true).describe('Whether a call that names no action runs them all in order'),
  prompt_file: Word.optional().describe('The template: prompt.md, or the text of SKILL.md, unless this names another'),
  permissions: mapping({
    file: mapping({ read: Paths, write: Paths }).prefault({}).describe('Paths, relative to the working directory'),
    network: Switch,
    shell: Switch.describe('Whether an action may be a shell script'),
    env: listOf(matching(/^[A-Za-z_]\w*$/, messages.expectedVariable))
      .default([])
      .describe('Names of the environment variables that scripts may read'),
  }).prefault({}),
})
export type Manifest = z.output<typeof Manifest>

/** The parameters that an action takes, in order. */
export function inputsOf({ inputs, args }: Action): string[] {
  return args?.flatMap((arg) => (typeof arg === 'object' ? arg.input : [])) ?? inputs
}
