// The main skill has the command's name, and the host gives whatever starts with that name to the command.
// So a task that the user typed after picking the skill arrives here.
import { randomUUID } from 'node:crypto'
import { type Agent, nearest, parseArgs, type Report, type UserMessage } from '@dsh-lean/core/internal'
import { asLevel } from '../level/levels.ts'
import { messages } from '../locales/index.ts'
import type { Ponytail } from '../ponytail.ts'
import { MAIN_SKILL } from '../rules/texts.ts'

/** Whether `input` is a task, rather than one of `subcommands` or a slip in typing one. */
export function isTask(input: string, subcommands: readonly string[]): boolean {
  const [first, ...rest] = parseArgs(input.toLowerCase()).words
  if (first === undefined || /^--?[a-z]+$/.test(first)) return false
  const isArgument = (word: string) => word.startsWith('-') || asLevel(word) !== undefined
  if (rest.every(isArgument)) return !subcommands.includes(first) && nearest(first, subcommands).length === 0
  // One stray word after a subcommand is a slip, which must not start a turn. After `review` it is what to review.
  return rest.length > 1 || first === 'review' || !subcommands.includes(first)
}

/** Sends the task as the user's message. */
export function runTask(ponytail: Ponytail, agent: Agent, task: string): Report {
  const { level } = ponytail.viewOf(agent)
  // While the rules are on, naming the skill would send them twice. While off, another folder may have such a skill.
  const namesSkill = level === 'off' && ponytail.options.commandName === MAIN_SKILL
  const text = namesSkill ? `${ponytail.command} ${task}` : task
  const id = randomUUID() as UserMessage['id']
  agent.followup({ id, role: 'user', content: [{ type: 'text', text }], source: { kind: 'user' } })
  return { title: level === 'off' ? messages.taskSentWhileOff(ponytail.command) : messages.taskSent(level) }
}
