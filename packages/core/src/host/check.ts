import { readFileSync } from 'node:fs'
import { causeOf, logWarning } from '../errors.ts'
import { messages } from '../locales/index.ts'
import { type Block, inLocale, type Text, warning } from '../report.ts'
import { type HostFeature, missingPart } from './features.ts'
import { repairOldLogs } from './old-logs.ts'
import { hasWebUi } from './surroundings.ts'
import type { Context } from './types.ts'

const FLOOR = '0.2.1'

/** Each plugin has its own copy of core, so what they do once between them is kept under a shared symbol. */
const shared = ((globalThis as Record<symbol, object | undefined>)[Symbol.for('dsh-lean')] ??= {}) as {
  toldTooOld?: true
  logRepair?: Promise<string[]>
}

/** For each feature that a plugin relies on, what the user loses without it. It completes "This DSH lacks …, so". */
export type HostNeeds = Partial<Record<HostFeature, Text>>

/** What every plugin relies on where there is a page. */
const PAGE_NEEDS: HostNeeds = { cards: messages.noCards, settingsForm: messages.noSettingsForm }

export interface HostCheck {
  /** What the plugin's status says about the host. */
  warnings(): Block[]
}

/** The first step of a plugin's `apply`. On a host that is too old it returns nothing, and the plugin must not start. */
export async function checkHost(ctx: Context, needs: HostNeeds): Promise<HostCheck | undefined> {
  if (isTooOld(ctx)) {
    const message = `dsh-lean needs DSH ${FLOOR} or later, so its plugins are off. Run: npm install -g @deepseek-ai/dsh@latest`
    if (!shared.toldTooOld) console.warn(message)
    shared.toldTooOld = true
    return undefined
  }
  const unrepaired = await (shared.logRepair ??= repairOldLogs(ctx).catch((error: unknown) => [causeOf(error)]))

  const lacks = () =>
    Object.entries({ ...needs, ...(hasWebUi(ctx) && PAGE_NEEDS) }).flatMap(([feature, cost]) => {
      const part = missingPart(ctx, feature as HostFeature)
      return part === undefined ? [] : { part, text: messages.hostLacks(part, cost) }
    })
  // A profile may do without a whole service by choice, as `headless` does. A service that lost a member is news.
  void ctx
    .get('loader')
    ?.await()
    .then(() => lacks().forEach(({ part, text }) => part.includes('.') && logWarning(ctx, inLocale(text, 'en'))))
    .catch(() => {})

  return {
    warnings: () => [...lacks().map(({ text }) => text), ...unrepaired.map(messages.logNotRepaired)].map(warning),
  }
}

/** Early hosts ignore `engines.dsh`, and the earliest have no `profileContext`. */
function isTooOld(ctx: Context): boolean {
  const profile = ctx.get('profileContext')
  if (!profile) return true
  try {
    const { version } = JSON.parse(readFileSync(profile.installAnchor, 'utf8')) as { version: string }
    return /^0\.(1\.|2\.0\b)/.test(version)
  } catch {
    // A host that keeps its manifest elsewhere is a later one.
    return false
  }
}
