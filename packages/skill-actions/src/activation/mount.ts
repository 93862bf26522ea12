import {
  type Agent,
  contain,
  invokedInstructions,
  type UserMessage,
  type Context,
  isRecord,
  isSubagent,
  type Note,
  openNotes,
  textOf,
} from '@dsh-lean/core/internal'
import { aliasOf } from '../format/names.ts'
import type { Skill } from '../format/skill.ts'
import { skillsIn, type View } from '../library/view.ts'
import { messages } from '../locales/index.ts'
import { PLUGIN } from '../names.ts'
import type { Services } from '../services.ts'
import type { Listing } from '../tool/listing.ts'
import { subjectsOf, topicOf } from '../topics.ts'
import { decide, wantedAmong } from '../triggers/match.ts'
import { listedByOthers } from './catalog.ts'
import { activationNote, faultNote, waitingNote } from './notes.ts'

/** Compaction makes room; bringing back every skill of a long session would take it again. */
const MAX_RESTORED = 5

/** However a skill is brought up, it reaches the model the same way: as one note. */
export function mountActivation(ctx: Context, { library, log, history }: Services, listing?: Listing): void {
  /** What the model has loaded with the host's `skill` tool since the last step. */
  const loads = new WeakMap<Agent, Record<string, unknown>[]>()
  /** What the host's other providers do about the messages that are entering. */
  const others = new WeakMap<Agent, { listed: ReadonlyMap<Skill, string>; invoked: string[] }>()

  ctx.on('tools/result', ({ name, agent }, result) => {
    if (agent && name === 'skill' && !result.isError && isRecord(result.value)) {
      loads.set(agent, [...(loads.get(agent) ?? []), result.value])
    }
  })

  // Notes are composed without waiting, and the host's list takes waiting for.
  ctx.on('agent/pre-step', async ({ agent, messages: entering }, next) => {
    const said = contain(ctx, () => library.current(agent).entries.length) ? saidIn(agent, entering) : []
    others.delete(agent)
    if (said.length > 0) {
      const invoked = await invokedInstructions(ctx, agent, said.join('\n')).catch(() => [])
      others.set(agent, { listed: await listedByOthers(ctx, agent, library), invoked })
    }
    return next()
  })

  function triggeredBy(agent: Agent, view: View, message: string): Skill[] {
    const { chosen, named, hits, slow } = decide(view, message)
    for (const { skill, pattern } of slow) log.write('info', agent, messages.tooSlow(skill.name, String(pattern)))
    const [winner, ...losers] = hits
    const beaten = losers.length > 0 ? messages.logOver(losers.map(({ skill }) => skill.name).join(', ')) : ''
    if (named.length > 0) log.write('info', agent, messages.logNamed(named.map(({ name }) => name).join(', ')))
    else if (winner) log.write('info', agent, messages.logTriggered(winner.skill.name, winner.trigger, beaten))
    else log.write('debug', agent, messages.logNoMatch(view.usable.size))
    return chosen
  }

  /** The skills of the `/skills use` commands that no step has followed yet. */
  function askedFor(agent: Agent, view: View): Skill[] {
    const { lastStep } = history.of(agent)
    const uses = history.choices(agent).filter(({ verb, seq }) => verb === 'use' && seq > lastStep)
    return uses.flatMap(({ argument }) => view.usable.get(aliasOf(argument))?.skill ?? [])
  }

  /** The host may serve a skill of ours from its own copy, as after `/skills adopt`. The actions are then still news. */
  function pickedBy(agent: Agent, view: View, loaded: Record<string, unknown>[]): Skill[] {
    return loaded.flatMap(({ name, provider, content }) => {
      const skill = view.usable.get(String(name))?.skill
      if (!skill || (provider !== PLUGIN && (content !== skill.prompt || skill.actions.length === 0))) return []
      log.write('info', agent, messages.logPicked(skill.name))
      return skill
    })
  }

  /** The latest skills whose notes compaction has dropped. */
  function dropped(agent: Agent, view: View, told: ReadonlySet<string>): Skill[] {
    const latestLast = Object.entries(history.of(agent).notes).sort(([, a], [, b]) => a - b)
    return subjectsOf(
      'skill',
      latestLast.map(([topic]) => topic),
    )
      .flatMap((alias) => view.usable.get(alias)?.skill ?? [])
      .slice(-MAX_RESTORED)
      .filter(({ alias }) => !told.has(topicOf('skill', alias)))
  }

  /** A skill is announced once, again each time that it loses its trust, and whenever a message asks for it in vain. */
  function notices(agent: Agent, view: View, unanswered: string[]): Note[] {
    const { notes: sent } = history.of(agent)
    const waiting = skillsIn(view, 'waiting').filter(
      (skill) => skill.hasManifest || !others.get(agent)?.listed.has(skill),
    )
    const lostTrust = (skill: Skill) => library.trust.trustedDigest(skill)?.slice(0, 16)
    const wanted = unanswered.flatMap((text) => wantedAmong(waiting, text))
    const news = waiting.filter(
      (skill) => wanted.includes(skill) || !((lostTrust(skill) ?? topicOf('waiting', skill.alias)) in sent),
    )
    const fault = faultNote(library.settings())
    return [
      ...(fault?.topics.some((topic) => !(topic in sent)) ? [fault] : []),
      ...(news.length > 0
        ? [
            waitingNote(
              news,
              news.flatMap((skill) => lostTrust(skill) ?? []),
            ),
          ]
        : []),
    ]
  }

  openNotes(ctx, PLUGIN, ({ agent, entering, told }) => {
    const view = library.current(agent)
    const loaded = loads.get(agent) ?? []
    loads.delete(agent)
    if (view.entries.length === 0 || ctx.get('leanAnchor')?.isOpening(agent)) return []

    const said = saidIn(agent, entering)
    const triggered = said.flatMap((text) => triggeredBy(agent, view, text))
    const wanted = new Set([
      ...dropped(agent, view, told),
      ...(isSubagent(agent) ? [] : askedFor(agent, view)),
      ...pickedBy(agent, view, loaded),
      ...triggered,
    ])

    const givenByHost = [...(others.get(agent)?.invoked ?? []), ...loaded.map(({ content }) => content)]
    const surroundings = (skill: Skill) => ({
      directory: view.directory,
      toolIsListed: listing?.isListed(agent),
      hasTemplate: givenByHost.includes(skill.prompt),
    })
    const unheard = [...wanted]
      .map((skill) => activationNote(skill, surroundings(skill)))
      .filter(({ topics }) => !topics.every((topic) => told.has(topic)))
    return said.length > 0 ? [...notices(agent, view, triggered.length > 0 ? [] : said), ...unheard] : unheard
  })

  ctx.provide('leanSkillActions', {
    firstActivation: (agent) => history.of(agent).firstActivation ?? undefined,
    wouldActivate(agent, message) {
      const view = library.recent(agent)
      return !isSubagent(agent) && (askedFor(agent, view).length > 0 || decide(view, message).chosen.length > 0)
    },
  })
}

/** The user's own words among the messages. A subagent's prompt is a model's, and triggers nothing. */
function saidIn(agent: Agent, entering: readonly UserMessage[]): string[] {
  return isSubagent(agent)
    ? []
    : entering.filter(({ source }) => source.kind === 'user').map(({ content }) => textOf(content))
}
