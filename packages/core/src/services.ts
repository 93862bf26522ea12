import type { Agent } from './host/types.ts'
import type { Report } from './report.ts'

// No plugin imports another. Each offers a service with `ctx.provide`, and asks for the others' with `ctx.get` when it needs them.

interface MaxCompactService {
  /** The row's `ponytailDefault`. */
  ponytailDefault(): string | undefined
  /** Whether the user's `/mc persona` replaces this agent's persona. */
  overridesPersona(agent: Agent): boolean
}

/** What `/mc pt` calls. A level is passed as typed; a bad one throws. */
export interface PonytailService {
  levels(agent: Agent): Promise<Report>
  /** The level is kept by the logged `/mc pt <level>` command, which ponytail-rules reads back. */
  setSessionLevel(agent: Agent, level: string): Promise<Report>
  setBaseline(agent: Agent, level: string): Promise<Report>
  skills(agent: Agent): Promise<Report>
}

interface AnchorService {
  /** Whether the agent's next request is its anchored opening, to which other plugins add nothing. */
  isOpening(agent: Agent): boolean
  /** The tools that this opening would list, as far as that is known before the first message. */
  openingTools(agent: Agent): string[]
  /** Whether the latest request in the agent's log was that opening, and so says nothing of what the session lists. */
  lastWasOpening(agent: Agent): boolean
}

interface SkillActionsService {
  /** Whether this message of the user would bring up a skill. Changes nothing. */
  wouldActivate(agent: Agent, message: string): boolean
  /** The `seq` at which the session's log first holds a skill that this plugin brought up. */
  firstActivation(agent: Agent): number | undefined
}

/** A tool result that the model was sent in a shorter form. */
export interface TrimmedResult {
  /** Its `tool/result` event. The saving recurs in each request for as long as that event is in the history. */
  seq: number
  /** The real tool, also for a call through `mc_call`. */
  tool: string
  /** An estimate of the tokens that it would have had, less those that it has. */
  savedTokens: number
}

interface ResultTrimService {
  /** Every trimmed result in the agent's log, oldest first. A fork's list begins with those that it inherited. */
  trimmed(agent: Pick<Agent, 'session'>): readonly TrimmedResult[]
}

declare module '@deepseek-ai/cordis' {
  interface Context {
    leanMaxCompact: MaxCompactService
    leanPonytail: PonytailService
    leanAnchor: AnchorService
    leanSkillActions: SkillActionsService
    leanResultTrim: ResultTrimService
  }
}
