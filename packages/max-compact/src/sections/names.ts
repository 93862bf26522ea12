import {
  type Agent,
  type Args,
  covers,
  didYouMean,
  joinText,
  type Scope,
  type Section,
  t,
  type Text,
  UserError,
} from '@dsh-lean/core/internal'
import type { Parts } from '../parts.ts'
import { nextRequest } from '../request.ts'

/** Splits off the leading list of names, which may have spaces after its commas. */
export function leadingNames({ words }: Args): { names: string[]; rest: string[] } {
  const length = words.findIndex((word) => !/[,，]$/.test(word)) + 1 || words.length
  return { names: words.slice(0, length).flatMap((word) => word.match(/[^,，]+/g) ?? []), rest: words.slice(length) }
}

/** Finds a typed name among `names`, in any letter case. */
export function pick(typed: string, names: readonly string[]): string | undefined {
  return names.find((name) => name.toLowerCase() === typed.toLowerCase())
}

/** Checks a name against this session's sections. A rule for other agents alone may name one that only they have. */
export async function liveSection(
  parts: Parts,
  agent: Agent,
  typed: string,
  scope: Scope,
): Promise<Section & { doubt?: Text }> {
  const { sections, isSealed } = await nextRequest(parts, agent, 'stock')
  const names = sections.map(({ name }) => name)
  const section = sections.find(({ name }) => name === pick(typed, names))
  if (section || isSealed) return section ?? { name: typed, text: '' }
  const doubt = joinText([
    t(`This session has no section "${typed}".`, `本会话没有名为“${typed}”的段落。`),
    didYouMean(typed, names),
    t(' /mc section lists them.', '/mc section 可列出全部段落。'),
  ])
  if (covers(parts.ctx, scope, agent)) throw new UserError(doubt)
  return { name: typed, text: '', doubt }
}
