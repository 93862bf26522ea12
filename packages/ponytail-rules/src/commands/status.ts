import {
  type Agent,
  type Block,
  estimateTokens,
  type HostCheck,
  hostHas,
  isWithin,
  joinText,
  muted,
  type Report,
  type Text,
  warning,
} from '@dsh-lean/core/internal'
import { chooseLevel, type ChosenLevel } from '../level/defaults.ts'
import { messages } from '../locales/index.ts'
import type { Ponytail, View } from '../ponytail.ts'
import type { Route, RouteOf } from '../rules/delivery.ts'

const MAX_LISTED = 20
/** The host cuts a description to this length in its catalog. */
const CATALOG_DESCRIPTION_LENGTH = 500

export function describe({ level, source }: ChosenLevel): Text {
  return messages.levelFrom(level, source)
}

export function tokensOf(text = ''): string {
  return estimateTokens(text).toLocaleString('en')
}

function shortened(items: readonly Text[]): Text[] {
  const left = items.length - MAX_LISTED
  return left > 0 ? [...items.slice(0, MAX_LISTED), messages.more(left)] : [...items]
}

export function skipped(problems: readonly Text[]): Block[] {
  return shortened(problems).map((problem) => warning(messages.skipped(problem)))
}

/** Why a session has no skills, if that is not for want of files. */
export function whyNoSkills({ ctx, options }: Ponytail, { level }: View): Text | undefined {
  if (!options.skills) return messages.skillsDisabled
  if (!hostHas(ctx, 'skills')) return messages.skillsUnavailable
  return level === 'off' ? messages.skillsWhileOff : undefined
}

export async function status(ponytail: Ponytail, agent: Agent, host: HostCheck, routeOf: RouteOf): Promise<Report> {
  const view = ponytail.viewOf(agent)
  const { folder, rules, skills } = view
  const rows: [Text, Text][] = [
    [messages.level, describe(view)],
    [messages.folder, folder?.path ?? whyNoFolder(ponytail, view)],
    [messages.rules, folder && rules && isWithin(folder.path, rules.path) ? rules.path : messages.packaged],
    [messages.skills, whyNoSkills(ponytail, view) ?? joinText(shortened(skills.map(({ name }) => name)), ', ')],
    [messages.cost, tokenCost(view)],
  ]
  return {
    title: messages.statusTitle(view.level),
    blocks: [
      { kind: 'facts', rows },
      ...(view.level === 'off' ? [] : deliveryRemarks(ponytail, view, await routeOf(agent))),
      ...view.duplicates.map((path) => warning(messages.duplicate(path))),
      ...skipped(view.problems),
      ...host.warnings(),
    ],
  }
}

function whyNoFolder({ options, command }: Ponytail, { passedOver }: View): Text {
  return passedOver ? messages.notOptedIn(passedOver, command) : messages.noFolder(options.dirName, command)
}

function tokenCost({ level, rules, skills }: View): Text {
  if (level === 'off') return messages.noTokens
  const catalog = skills
    .filter(({ invocation }) => invocation.modelInvocable)
    .map(({ name, description }) => `- \`${name}\`: ${description.slice(0, CATALOG_DESCRIPTION_LENGTH)}`)
  return messages.tokens(tokensOf(rules?.payloads[level]), tokensOf(catalog.join('\n')))
}

function deliveryRemarks({ options }: Ponytail, { opening }: View, route: Route): Block[] {
  if (opening) return [muted(messages.afterOpening)]
  if (route === 'hidden') return [warning(messages.sectionHidden(options.contextName))]
  return route === 'message' && options.placement === 'section' ? [muted(messages.sentAsMessage)] : []
}

export function levels(ponytail: Ponytail, agent: Agent): Report {
  const view = ponytail.viewOf(agent)
  const baseline = chooseLevel(ponytail.defaults.outside())
  const rows: [Text, Text][] = [
    [messages.level, describe(view)],
    [messages.baseline, describe(baseline)],
  ]
  return { title: messages.statusTitle(view.level), blocks: [{ kind: 'facts', rows }, ...skipped(baseline.problems)] }
}
