import { joinText, type Text, warning } from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import type { Services } from '../services.ts'
import type { Hit } from '../triggers/keywords.ts'
import { createMatcher, decide } from '../triggers/match.ts'
import type { Command } from './shared.ts'

export function whyCommand({ library }: Services): Command {
  return {
    path: 'why',
    args: '<message…>',
    summary: messages.whySummary,
    run(args, { agent }) {
      const view = library.fresh(agent)
      const { chosen, named, hits, slow } = decide(view, args.text())
      const row = ({ skill, trigger, length }: Hit, verdict: Text) => [
        skill.name,
        trigger,
        skill.priority,
        length,
        verdict,
      ]

      // The patterns of a skill that waits for trust are not run, even here.
      const idle = new Map(
        view.entries
          .filter(({ state }) => state !== 'auto')
          .map((entry) => [entry.state === 'waiting' ? { ...entry.skill, patterns: [] } : entry.skill, entry]),
      )
      const rows = [
        ...hits.map((hit) => row(hit, named.length > 0 ? messages.namedGoesFirst : verdictOn(hit, hits[0] ?? hit))),
        ...createMatcher([...idle.keys()])(args.text()).hits.flatMap((hit) => {
          const entry = idle.get(hit.skill)
          return entry ? [row(hit, joinText([messages[entry.state], entry.cause], ': '))] : []
        }),
      ]
      const head = [messages.skill, messages.trigger, messages.priority, messages.length, messages.result]
      const blocks = slow.map(({ skill, pattern }) => warning(messages.tooSlow(skill.name, String(pattern))))
      const names = chosen.map(({ name }) => name).join(', ')
      const found = named.length > 0 ? messages.messageNames(names) : messages.wins(names)
      return {
        title: names ? found : messages.bringsUpNothing,
        blocks: rows.length > 0 ? [{ kind: 'table', head, rows }, ...blocks] : blocks,
      }
    },
  }
}

function verdictOn(hit: Hit, winner: Hit): Text {
  if (hit === winner) return messages.winner
  if (hit.skill.priority < winner.skill.priority) return messages.lowerPriority
  return hit.length < winner.length ? messages.shorterMatch : messages.laterByName
}
