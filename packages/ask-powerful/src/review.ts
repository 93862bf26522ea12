// Lets the user correct the redaction before copying.
import { rememberRecent, UserError } from '@dsh-lean/core/internal'
import { messages } from './locales/index.ts'
import { markFor } from './secrets/redact.ts'
import type { Archive } from './store/archive.ts'
import { replaceFindings } from './store/findings.ts'
import { type Prompt, titleOf } from './store/record.ts'

export interface Review {
  /** Holds what stood at each finding of a new prompt. */
  hold(id: string, originals: string[]): void
  /** What stood at each place of a removed secret, by the index of its finding. The stored prompt stays as it is. */
  originalsOf(id: string, number: number): Promise<Record<number, string>>
  /** Takes a doubtful value out of the stored prompt. */
  remove(id: string, number: number): Promise<void>
}

/** Removed values are held in memory alone, and only for this many prompts. */
const HELD_PROMPTS = 20

export function openReview(archive: Archive): Review {
  const heldFor = rememberRecent(HELD_PROMPTS, (_: string) => new Map<number, string>())
  // Each removal rewrites the whole prompt, so quick clicks take turns.
  let queue: Promise<unknown> = Promise.resolve()

  async function load(id: string): Promise<Prompt> {
    const prompt = await archive.load(id)
    if (!prompt) throw new UserError(messages.gone)
    return prompt
  }

  async function remove(id: string, number: number): Promise<void> {
    const prompt = await load(id)
    const held = heldFor(id)
    const { text, findings } = replaceFindings(prompt, (finding, index) => {
      if (finding.number !== number || finding.isRemoved) return undefined
      held.set(index, prompt.text.slice(finding.start, finding.end))
      return markFor(finding)
    })
    await archive.rewrite({ ...prompt, text, findings, title: titleOf(text) })
  }

  return {
    hold(id, originals) {
      const held = heldFor(id)
      originals.forEach((original, index) => held.set(index, original))
    },
    async originalsOf(id, number) {
      const { findings } = await load(id)
      const held = heldFor(id)
      const originals: Record<number, string> = {}
      for (const [index, finding] of findings.entries()) {
        if (finding.number !== number) continue
        const original = held.get(index)
        if (original === undefined) throw new UserError(messages.notHeld)
        originals[index] = original
      }
      return originals
    },
    remove(id, number) {
      const done = queue.then(() => remove(id, number))
      queue = done.catch(() => {})
      return done
    },
  }
}
