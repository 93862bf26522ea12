import { type Agent, type Context, isRecord, isSubagent, type Note, openNotes, textOf } from '@dsh-lean/core/internal'
import { PLUGIN } from '../config.ts'
import { aliasOf } from '../format/names.ts'
import type { Skill } from '../format/skill.ts'
import type { View } from '../library/view.ts'
import type { Services } from '../services.ts'
import type { Listing } from '../tool/listing.ts'
import { aliasIn, topicOf } from '../topics.ts'
import { decide } from '../triggers/match.ts'
import { activationNote, waitingNote } from './notes.ts'

/** Compaction makes room; bringing back every skill of a long session would take it again. */
const MAX_RESTORED = 5

/** However a skill is brought up, it reaches the model the same way: as one note. */
export function mountActivation(ctx: Context, { library, log, history }: Services, listing: Listing): void {
  const picked = new WeakMap<Agent, string[]>()

  ctx.on('tools/result', ({ name, agent }, result) => {
    const loaded = name === 'skill' && !result.isError && isRecord(result.value) ? result.value : {}
    if (agent && loaded.provider === PLUGIN && typeof loaded.name === 'string') {
      picked.set(agent, [...(picked.get(agent) ?? []), loaded.name])
    }
  })

  function triggeredBy(agent: Agent, view: View, message: string): Skill[] {
    const { chosen, named, hits, slow } = decide(view, message)
    for (const { skill, pattern } of slow) log.write('info', agent, `skipped ${skill.name}: ${pattern} was too slow`)
    const [winner, ...losers] = hits
    const beaten = losers.length > 0 ? `, over ${losers.map(({ skill }) => skill.name).join(', ')}` : ''
    if (named.length > 0) log.write('info', agent, `named by the user: ${named.map(({ name }) => name).join(', ')}`)
    else if (winner) log.write('info', agent, `triggered ${winner.skill.name} by "${winner.trigger}"${beaten}`)
    else log.write('debug', agent, `no trigger matched among ${view.usable.size} skills`)
    return chosen
  }

  /** The skills of the `/skills use` commands that no step has followed yet. */
  function askedFor(agent: Agent, view: View): Skill[] {
    const since = history.of(agent).lastStep
    const uses = history.choices(agent).filter(({ verb, seq }) => verb === 'use' && seq > since)
    return usable(
      view,
      uses.map(({ argument }) => aliasOf(argument)),
    )
  }

  openNotes(ctx, PLUGIN, ({ agent, entering, told }) => {
    const view = library.current(agent)
    if (view.entries.length === 0 || ctx.get('leanAnchor')?.isOpening(agent)) return []

    // A subagent's prompt is a model's words, which trigger nothing.
    const hasUser = !isSubagent(agent)
    const messages = entering.filter(({ source }) => hasUser && source.kind === 'user')
    const pickedNow = usable(view, picked.get(agent) ?? [])
    picked.delete(agent)
    for (const { name } of pickedNow) log.write('info', agent, `picked by the model: ${name}`)
    const wanted = new Set([
      ...dropped(history.of(agent).notes, view, told),
      ...(hasUser ? askedFor(agent, view) : []),
      ...pickedNow,
      ...messages.flatMap(({ content }) => triggeredBy(agent, view, textOf(content))),
    ])
    const notes = [...wanted].map((skill) => activationNote(skill, view.workspace, listing.isListed(agent)))
    const unheard = notes.filter(({ topics }) => !topics.every((topic) => told.has(topic)))
    return messages.length > 0 ? [...waiting(history.of(agent).notes, view), ...unheard] : unheard
  })

  ctx.provide('leanSkillActions', {
    firstActivation: (agent) => history.of(agent).firstActivation ?? undefined,
    wouldActivate(agent, message) {
      const view = library.recent(agent)
      return !isSubagent(agent) && (askedFor(agent, view).length > 0 || decide(view, message).chosen.length > 0)
    },
  })
}

function usable(view: View, aliases: readonly string[]): Skill[] {
  return aliases.flatMap((alias) => view.usable.get(alias)?.skill ?? [])
}

function dropped(sent: Record<string, number>, view: View, told: ReadonlySet<string>): Skill[] {
  const latestLast = Object.entries(sent).sort(([, a], [, b]) => a - b)
  const aliases = latestLast.flatMap(([topic]) => aliasIn(topic, 'skill') ?? [])
  return usable(view, aliases)
    .slice(-MAX_RESTORED)
    .filter((skill) => !told.has(topicOf('skill', skill.alias)))
}

/** Said once, and again when a skill that has been used since is waiting anew. */
function waiting(sent: Record<string, number>, view: View): Note[] {
  const isNews = ({ alias }: Skill) => (sent[topicOf('waiting', alias)] ?? -1) <= (sent[topicOf('skill', alias)] ?? -1)
  const skills = view.entries
    .filter(({ state, skill }) => state === 'waiting' && isNews(skill))
    .map(({ skill }) => skill)
  return skills.length > 0 ? [waitingNote(skills)] : []
}
