import { hash } from 'node:crypto'
import type { Note } from '@dsh-lean/core/internal'
import { inputsOf } from '../format/manifest.ts'
import type { Skill } from '../format/skill.ts'
import type { Settings } from '../library/settings.ts'
import { TOOL } from '../names.ts'
import { today } from '../today.ts'
import { topicOf } from '../topics.ts'

const digestOf = (text: string) => hash('sha256', text).slice(0, 16)

interface Surroundings {
  directory: string
  /** Absent on a host where there is no tool. */
  toolIsListed?: boolean
  /** The host has just given the model the same template, from its own copy of the skill. */
  hasTemplate: boolean
}

/** Its last topic stands for its exact text, so an edit or a new day makes it a note that the model has not had. */
export function activationNote(skill: Skill, { directory, toolIsListed, hasTemplate }: Surroundings): Note {
  const facts = [
    `Skill folder: ${skill.folder}`,
    `Today: ${today()}. Working directory: ${directory}`,
    ...(skill.actions.length > 0 && toolIsListed !== undefined ? [howToRun(skill, toolIsListed)] : []),
    ...(skill.param_schema ? [`params: ${JSON.stringify(skill.param_schema)}`] : []),
  ]
  const wrap = (template: string[]) => [`<skill name="${skill.name}">`, ...template, ...facts, '</skill>'].join('\n')
  const whole = wrap([skill.prompt, ''])
  return {
    text: hasTemplate ? wrap([]) : whole,
    summary: `Skill ${skill.name}`,
    topics: [topicOf('skill', skill.alias), digestOf(whole)],
  }
}

function howToRun({ name, actions, invocation }: Skill, toolIsListed: boolean): string {
  // A SKILL.md speaks of its scripts by file name, and tells the model to run them in the shell.
  const list = actions.map(
    (action) => `${action.name}(${inputsOf(action).join(', ')})${invocation ? ` = ${action.script}` : ''}`,
  )
  const lead = invocation ? `Run these scripts with ${TOOL}, not the shell` : `Get fresh data with ${TOOL}`
  const call = `${lead}; actions: ${list.join(', ')}`
  return toolIsListed
    ? call
    : `${call}\n${TOOL} is not in your tool list, but call it like any tool: {"skill": "${name}", "action"?: string, "params": object}`
}

const MAX_NAMED = 10

/** Names only: nothing else that a stranger wrote reaches the model. */
export function waitingNote(skills: readonly Skill[], topics: string[]): Note {
  const names = skills.slice(0, MAX_NAMED).map(({ name }) => name)
  const list = names.join(', ') + (skills.length > MAX_NAMED ? ` and ${skills.length - MAX_NAMED} more` : '')
  const name = skills.length === 1 ? list : '<name>'
  return {
    text: `Project skills are waiting for the user's trust and cannot be used: ${list}. The user can read one with /skills show ${name}, and /skills trust ${name} allows it.`,
    summary: `Waiting for trust: ${list}`,
    topics: [...skills.map(({ alias }) => topicOf('waiting', alias)), ...topics],
  }
}

/** Its last topic stands for the faults, so that each is told once. */
export function faultNote({ faultIn, problems }: Settings): Note | undefined {
  if (!faultIn) return undefined
  return {
    text: `A fault in ${faultIn} may hold the user's skills back until it is mended. The user can see it with /skills doctor.`,
    summary: `A fault in ${faultIn}`,
    topics: [topicOf('fault', faultIn), digestOf(JSON.stringify(problems))],
  }
}
