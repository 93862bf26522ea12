import { choice, type ConfigOf, defineConfig } from '@dsh-lean/core'
import { Scope } from '@dsh-lean/core/internal'
import { z } from 'zod'
import { PLUGIN } from './names.ts'

/** For a prompt layer, a persona or a shadow: some 60,000 tokens. */
export const MAX_TEXT_LENGTH: number = 256 * 1024

const Name = z.string().trim().min(1).max(256)
const Prose = z.string().max(MAX_TEXT_LENGTH)
const Names = z.preprocess((input) => (typeof input === 'string' ? [input] : input), z.array(Name))

const Mode = choice(['auto', 'stable', 'native'])

export const Lazy = z.strictObject({ enabled: z.boolean(), mode: Mode, keep: Names, hide: Names })

const ruled = { name: Name, scope: Scope.default(['all']) }
export const SectionRule = z.discriminatedUnion('rule', [
  z.strictObject({ ...ruled, rule: z.literal('hide') }),
  z.strictObject({ ...ruled, rule: z.literal('shadow'), text: Prose }),
  z.strictObject({ ...ruled, rule: z.literal('trim'), keep: Names }),
])
export type SectionRule = z.output<typeof SectionRule>

/** An empty `text` or `file` is off. */
export const PromptLayer = z.strictObject({ text: Prose, file: z.string().trim(), scope: Scope })
export const Persona = z.strictObject({ text: Prose, scope: Scope })

export const PresetId = z.string().regex(/^[a-z0-9][a-z0-9-]{0,63}$/, 'expected lower-case letters, digits and hyphens')

/** A preset as its source plus edits. `rows` says which rows are enabled, by id or path. */
export const Clone = z.strictObject({
  id: PresetId,
  from: Name,
  name: Name.optional(),
  rows: z.record(Name, z.boolean()).default({}),
})
export type Clone = z.output<typeof Clone>

const Price = z.number().nonnegative()
/** For a million tokens. */
const Prices = z.strictObject({ hit: Price, miss: Price, output: Price })
export const DOLLAR = '$'

const { shape: lazy } = Lazy
const { shape: layer } = PromptLayer
const textFor = { text: layer.text.default(''), scope: layer.scope.default(['all']) }

export const Config = defineConfig(
  PLUGIN,
  z.strictObject({
    lazy: z
      .strictObject({
        enabled: lazy.enabled.default(false),
        mode: lazy.mode.default('auto'),
        keep: lazy.keep.default([]),
        hide: lazy.hide.default([]),
      })
      .prefault({}),
    diet: z
      .union([z.boolean(), choice(['tools', 'sections'])], 'expected true, false, tools or sections')
      .default(false),
    sections: z.array(SectionRule).default([]),
    prompt: z.strictObject({ ...textFor, file: layer.file.default('') }).prefault({}),
    persona: z.strictObject(textFor).prefault({}),
    presets: z.array(Clone).default([]),
    ponytailDefault: choice(['off', 'lite', 'full', 'ultra']).optional(),
    prices: z.record(Name, Prices).default({}),
    currency: z.string().trim().min(1).max(8).default(DOLLAR),
  }),
)
export type Config = ConfigOf<typeof Config>
