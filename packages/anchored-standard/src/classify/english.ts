import { BUILD, CHANGE, LACK, ODDITY, QUESTION, type Reading, REPAIR, SYMPTOM, WISH } from './cue.ts'
import * as words from './english-words.ts'

const starting = (pattern: string) => new RegExp(`^${pattern}(?![\\w'-]) ?`)
const anywhere = (pattern: string) => new RegExp(`(?<![\\w-])${pattern}(?![\\w-])`)

const LEAD_IN = new RegExp(`^(?:${words.LEAD_IN} )+`)
const VERBS: { pattern: RegExp; read(object: string): Reading }[] = [
  { pattern: starting(words.REPAIR_VERB), read: () => REPAIR },
  { pattern: starting(words.BUILD_VERB), read: readBuild },
  { pattern: starting(words.CHANGE_VERB), read: readChange },
  { pattern: starting('make(?! sure)'), read: readMake },
  { pattern: starting('get(?! an? )'), read: (object) => (SOUND_STATE.test(object) ? REPAIR : undefined) },
  { pattern: starting(words.INSPECT_VERB), read: readInspection },
]
const NEGATION = starting(words.NEGATION)
const ASKS = starting(words.QUESTION)
const ASKS_ABOUT_FAULT = anywhere(words.ABOUT_FAULT)
const WISHES = anywhere(words.WISH)
const COMPLAINS = anywhere(words.SYMPTOM)
const SOUNDS_ODD = anywhere(words.ODDITY)
const LACKS = anywhere(words.LACK)
const NEUTRAL = starting(words.NEUTRAL)
const TELLS_BEHAVIOUR = starting(words.BEHAVIOUR)
const ASKS_FOR_CAUSE = anywhere(words.FOR_CAUSE)
const NO_COMPLAINT = anywhere(words.NO_COMPLAINT)
const REPAIR_OBJECT = starting(words.REPAIR_OBJECT)
const NEW_OBJECT = starting(words.NEW_OBJECT)
const NEW_ABILITY = anywhere(words.NEW_ABILITY)
const SOUND_STATE = anywhere(words.SOUND_STATE)
const FAULT = anywhere(words.FAULT)
const VAGUE = /^(?:it|this|that|things)?$/
const NOTHING_NEW =
  /^(?:the (?:project|app|code|repo))?$|^(?:\w+s )?(?:is|are|was|has) |^a (?:new )?(?:branch|commit|pr)\b/
const WANTS_REPAIR = /^(?: \w+){0,3} (?:fix|fixed|bugfix|patch|workaround)\b/
/** A second verb with no "that" or "when" before it makes the first word part of the subject. */
const REFUSED =
  /^(?:(?!(?:that|which|when|whenever|if|so|where|why|unless|until) )\S+ ){1,6}(?:is|are|was|were|gets?|got) (?:\w+ly |being |still )?(?:denied|refused|rejected|revoked|forbidden|blocked)\b/
const DETERMINER = /^(?:an?|the|this|that|these|my|our|me|some|it)\b/
const SUBORDINATE = / (?:that|which|to|when|whenever|if|for|so|where|with|of|in case|showing|about) .*/

/** Reads one lower-case clause. */
export function readEnglish(clause: string): Reading {
  const core = clause.replace(LEAD_IN, '')
  if (NEGATION.test(core)) return 'aside'
  return readCommand(core) ?? readQuestion(core) ?? readStatement(clause, core)
}

function readCommand(core: string): Reading {
  const verb = VERBS.find(({ pattern }) => pattern.test(core))
  return verb?.read(core.replace(verb.pattern, ''))
}

function readBuild(object: string): Reading {
  if (NOTHING_NEW.test(object)) return undefined
  // In "build fails" and "create button does nothing" the verb is a noun.
  if (!DETERMINER.test(object) && COMPLAINS.test(object.replace(SUBORDINATE, ''))) return SYMPTOM
  if (!DETERMINER.test(object) && REFUSED.test(object)) return SYMPTOM
  return REPAIR_OBJECT.test(object) ? REPAIR : BUILD
}

function readChange(object: string): Reading {
  if (NEW_ABILITY.test(object)) return BUILD
  return VAGUE.test(object) ? undefined : CHANGE
}

function readMake(object: string): Reading {
  if (REPAIR_OBJECT.test(object)) return REPAIR
  if (NEW_OBJECT.test(object) || NEW_ABILITY.test(object)) return BUILD
  if (SOUND_STATE.test(object)) return REPAIR
  if (VAGUE.test(object) || /\bbetter\b/.test(object)) return undefined
  return DETERMINER.test(object) ? undefined : LACK
}

function readInspection(object: string): Reading {
  return FAULT.test(object) || ASKS_FOR_CAUSE.test(object) ? REPAIR : undefined
}

function readQuestion(core: string): Reading {
  if (!ASKS.test(core) || WISHES.test(core)) return undefined
  if (ASKS_ABOUT_FAULT.test(core)) return SYMPTOM
  if (!ASKS_FOR_CAUSE.test(core)) return QUESTION
  return COMPLAINS.test(core) ? SYMPTOM : ODDITY
}

function readStatement(clause: string, core: string): Reading {
  const wish = WISHES.exec(clause)
  if (wish) return WANTS_REPAIR.test(clause.slice(wish.index + wish[0].length)) ? REPAIR : WISH
  if (NO_COMPLAINT.test(clause)) return 'aside'
  if (COMPLAINS.test(clause)) return SYMPTOM
  if (NEUTRAL.test(core)) return undefined
  if (LACKS.test(clause)) return LACK
  return SOUNDS_ODD.test(clause) || TELLS_BEHAVIOUR.test(clause) ? ODDITY : undefined
}
