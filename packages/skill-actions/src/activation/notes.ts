import { hash } from 'node:crypto'
import type { Note } from '@dsh-lean/core/internal'
import { TOOL } from '../config.ts'
import type { Skill } from '../format/skill.ts'
import { today } from '../today.ts'
import { topicOf } from '../topics.ts'

/** Its last topic stands for its exact text, so an edit or a new day makes it a note that the model has not had. */
export function activationNote(skill: Skill, workspace: string, toolIsListed: boolean): Note {
  const text = [
    `<skill name="${skill.name}">`,
    skill.prompt,
    '',
    `Today: ${today()}. Workspace: ${workspace}`,
    ...(skill.actions.length > 0 ? [howToRun(skill, toolIsListed)] : []),
    ...(skill.param_schema ? [`params: ${JSON.stringify(skill.param_schema)}`] : []),
    '</skill>',
  ].join('\n')
  return {
    text,
    summary: `Skill ${skill.name}`,
    topics: [topicOf('skill', skill.alias), hash('sha256', text).slice(0, 16)],
  }
}

function howToRun({ name, actions }: Skill, toolIsListed: boolean): string {
  const list = actions.map((action) => `${action.name}(${action.inputs.join(', ')})`).join(', ')
  const call = `Get fresh data with ${TOOL}; actions: ${list}`
  return toolIsListed
    ? call
    : `${call}\n${TOOL} is not in your tool list, but call it like any tool: {"skill": "${name}", "action"?: string, "params": object}`
}

const MAX_NAMED = 10

/** Names only: nothing else that a stranger wrote reaches the model. */
export function waitingNote(skills: readonly Skill[]): Note {
  const names = skills.slice(0, MAX_NAMED).map(({ name }) => name)
  const list = names.join(', ') + (skills.length > MAX_NAMED ? ` and ${skills.length - MAX_NAMED} more` : '')
  const command = `/skills trust ${skills.length === 1 ? list : '<name>'}`
  return {
    text: `Project skills are waiting for the user's trust and cannot be used: ${list}. Tell the user in one line that ${command} allows it.`,
    summary: `Waiting for trust: ${list}. Use ${command}`,
    topics: skills.map(({ alias }) => topicOf('waiting', alias)),
  }
}
