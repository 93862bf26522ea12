import { type Context, openStore, type Store } from '@dsh-lean/core/internal'
import { z } from 'zod'
import { Clone, type Config, Lazy, Persona, PLUGIN, PromptLayer, SectionRule } from './config.ts'
import { withDiet } from './sections/diet.ts'

/** What `/mc` has changed. Each value that is present wins over the row's. */
const Stored = z.strictObject({
  suspended: z.boolean().default(false),
  lazy: Lazy.partial().default({}),
  toolDiet: z.boolean().optional(),
  /** Adds the diet to the row's rules. A stored list of rules replaces both. */
  sectionDiet: z.boolean().optional(),
  sections: z.array(SectionRule).optional(),
  prompt: PromptLayer.partial().default({}),
  persona: Persona.partial().default({}),
  promptProfiles: z.array(PromptLayer.extend({ name: z.string() })).default([]),
  presets: z.array(Clone).default([]),
})
export type Stored = z.output<typeof Stored>

export interface Settings extends Omit<Config, 'diet'> {
  suspended: boolean
  toolDiet: boolean
}

export interface SettingsFile {
  row: Config
  store: Store<Stored>
  /** The row with the stored values over it, suspended or not. The same object until something changes. */
  chosen(): Settings
  /** What applies to requests: nothing while suspended. */
  active(): Settings | undefined
  /** Saves what `change` writes to `draft`. `current` is the newest on disk, so that two hosts lose nothing. */
  update(change: (draft: Stored, current: Settings) => void | Promise<void>): Promise<void>
}

function merge({ diet, ...row }: Config, stored: Stored): Settings {
  const rowPresets = row.presets.map((clone) => stored.presets.find(({ id }) => id === clone.id) ?? clone)
  const isSectionDiet = stored.sectionDiet ?? (diet === true || diet === 'sections')
  return {
    ...row,
    suspended: stored.suspended,
    lazy: { ...row.lazy, ...stored.lazy },
    toolDiet: stored.toolDiet ?? (diet === true || diet === 'tools'),
    sections: stored.sections ?? (isSectionDiet ? withDiet(row.sections) : row.sections),
    prompt: { ...row.prompt, ...stored.prompt },
    persona: { ...row.persona, ...stored.persona },
    presets: [...new Set([...rowPresets, ...stored.presets])],
  }
}

export function openSettings(ctx: Context, row: Config): SettingsFile {
  const store = openStore(ctx, { plugin: PLUGIN, version: 1, schema: Stored })
  let last: { stored: Stored; settings: Settings } | undefined

  function chosen(): Settings {
    const stored = store.read()
    if (last?.stored !== stored) last = { stored, settings: merge(row, stored) }
    return last.settings
  }

  return {
    row,
    store,
    chosen,
    active() {
      const settings = chosen()
      return settings.suspended ? undefined : settings
    },
    update: (change) => store.update((draft) => change(draft, merge(row, draft))),
  }
}

/** Drops every override. Prompt profiles and cloned presets are the user's work, not settings, and stay. */
export function dropOverrides(draft: Stored): void {
  Object.assign(draft, { suspended: false, lazy: {}, prompt: {}, persona: {} })
  delete draft.toolDiet
  delete draft.sectionDiet
  delete draft.sections
}

/** Copies no rule of the row, so that later edits to the row still apply. */
export function addSectionDiet(draft: Stored): void {
  if (draft.sections) draft.sections = withDiet(draft.sections)
  else draft.sectionDiet = true
}
