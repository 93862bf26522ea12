import { isDeepStrictEqual } from 'node:util'
import { type Context, openStore, rememberLast, type Store } from '@dsh-lean/core/internal'
import { z } from 'zod'
import { Clone, type Config, Lazy, Persona, PromptLayer, SectionRule } from './config.ts'
import { PLUGIN } from './names.ts'

const Profile = PromptLayer.extend({ name: z.string(), persona: Persona.optional() })
export type Profile = z.output<typeof Profile>

/** What `/mc` has changed. Each value that is present wins over the row's. */
const Choices = z.strictObject({
  suspended: z.boolean().default(false),
  lazy: Lazy.partial().default({}),
  toolDiet: z.boolean().optional(),
  sectionDiet: z.boolean().optional(),
  /** Sections that the diet leaves as they are. */
  wholeSections: z.array(z.string()).default([]),
  sections: z.array(SectionRule).optional(),
  prompt: PromptLayer.partial().default({}),
  persona: Persona.partial().default({}),
  promptProfiles: z.array(Profile).default([]),
})

/** `undo` holds the choices from before the last change. */
const Stored = Choices.extend({ presets: z.array(Clone).default([]), undo: Choices.optional() })
export type Stored = z.output<typeof Stored>

const hide = (name: string) => ({ name, rule: 'hide', scope: ['all'] })
const trim = (name: string, phrase: string) => ({ name, rule: 'trim', keep: [phrase], scope: ['all'] })

/** Format 1 could hold the diet as these rules, which on today's wording would cut the rules about safety. */
const FORMAT_1_DIET = [
  ...['harness:source', 'app:web-surface'].map(hide),
  ...['tool:read', 'tool:glob', 'tool:grep'].map((name) => trim(name, 'not shell')),
  ...['tool:write', 'tool:edit'].map((name) => trim(name, 'first')),
  trim('tool:web_search', 'cite'),
]

const Format1 = Stored.transform((stored): Stored => {
  const rules = stored.sections
  if (!rules) return stored
  const sections = rules.filter((rule) => !FORMAT_1_DIET.some((old) => isDeepStrictEqual(old, rule)))
  const sectionDiet = sections.length < rules.length
  const dropped = FORMAT_1_DIET.map(({ name }) => name).filter((name) => !rules.some((rule) => rule.name === name))
  return { ...stored, sections, sectionDiet, wholeSections: sectionDiet ? dropped : [] }
})

/** The row's config with the stored choices over it. */
export interface Settings extends Omit<Config, 'diet'> {
  suspended: boolean
  toolDiet: boolean
  sectionDiet: boolean
  wholeSections: string[]
  promptProfiles: Profile[]
}

/** The cache guard has no switch of its own. */
export const needsGuard = (active: Settings | undefined): boolean =>
  Boolean(active?.lazy.enabled || active?.sectionDiet)

export interface SettingsFile {
  row: Config
  store: Store<Stored>
  /** Suspended or not. The same object until something changes. */
  chosen(): Settings
  /** What applies to requests: nothing while suspended. */
  active(): Settings | undefined
  /** Saves what `change` writes to `draft`. `current` is the newest on disk, so that two hosts lose nothing. */
  update(change: (draft: Stored, current: Settings) => void | Promise<void>): Promise<void>
}

export function merge({ diet, ...row }: Config, stored: Stored = Stored.parse({})): Settings {
  const rowPresets = row.presets.map((clone) => stored.presets.find(({ id }) => id === clone.id) ?? clone)
  return {
    ...row,
    suspended: stored.suspended,
    lazy: { ...row.lazy, ...stored.lazy },
    toolDiet: stored.toolDiet ?? (diet === true || diet === 'tools'),
    sectionDiet: stored.sectionDiet ?? (diet === true || diet === 'sections'),
    wholeSections: stored.wholeSections,
    sections: stored.sections ?? row.sections,
    prompt: { ...row.prompt, ...stored.prompt },
    persona: { ...row.persona, ...stored.persona },
    promptProfiles: stored.promptProfiles,
    presets: [...new Set([...rowPresets, ...stored.presets])],
  }
}

export function openSettings(ctx: Context, row: Config): SettingsFile {
  const store = openStore(ctx, { plugin: PLUGIN, version: 2, schema: Stored, earlier: { 1: Format1 } })
  const merged = rememberLast(merge)
  const chosen = () => merged(row, store.read())
  const choicesOf = ({ presets: _presets, undo: _undo, ...choices }: Stored) => Choices.parse(choices)

  return {
    row,
    store,
    chosen,
    active() {
      const settings = chosen()
      return settings.suspended ? undefined : settings
    },
    update: (change) =>
      store.update(async (draft) => {
        const before = structuredClone(draft)
        await change(draft, merge(row, before))
        const isSame = JSON.stringify(choicesOf(before)) === JSON.stringify(choicesOf(draft))
        if (!isSame) draft.undo = choicesOf(before)
      }),
  }
}

/** Replaces every choice. Cloned presets are not choices, and stay. */
export function replaceChoices(draft: Stored, choices: Partial<z.output<typeof Choices>>): void {
  Object.assign(draft, { toolDiet: undefined, sectionDiet: undefined, sections: undefined }, Choices.parse(choices))
}

/** The settings in force, in the shape of the row's config. Clones made with `/mc` are no part of the row. */
export function asConfig(row: Config, settings: Settings): Config {
  const { suspended, lazy, toolDiet, sectionDiet, sections, prompt, persona } = settings
  const diet = toolDiet === sectionDiet ? toolDiet : toolDiet ? 'tools' : 'sections'
  return {
    ...row,
    lazy: { ...lazy, enabled: lazy.enabled && !suspended },
    diet: !suspended && diet,
    sections,
    prompt,
    persona,
  }
}

/** Drops the choice that would win over this key of the row. */
export function yieldToRow(draft: Stored, key: string): void {
  if (draft.suspended && (key === 'diet' || key === 'lazy.enabled')) {
    // The form showed both as off, and the one that the user left alone stays so.
    Object.assign(draft, { suspended: false, toolDiet: false, sectionDiet: false })
    draft.lazy.enabled = false
  }
  const [group, field = ''] = key.split('.')
  if (group === 'lazy' || group === 'prompt' || group === 'persona') Reflect.deleteProperty(draft[group], field)
  if (key === 'sections') draft.sections = undefined
  if (key === 'diet') Object.assign(draft, { toolDiet: undefined, sectionDiet: undefined, wholeSections: [] })
}
