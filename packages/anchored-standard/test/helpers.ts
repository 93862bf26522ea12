import {
  currentSystem,
  type ModelRequest,
  type Rig,
  type Script,
  SHELL,
  toolNames,
  transcript,
} from '@dsh-lean/testkit'
import { expect } from 'vitest'

export const PLUGIN = 'anchored-standard'
export const MINIMAL = 'You are a helpful software engineer assistant.'
export const SPEC_TOOLS = [SHELL, 'edit', 'read'].sort()
export const READ = { tool: 'read', args: { file_path: 'notes.txt' } }

export const files = {
  'AGENTS.md': 'Indent with tabs in this project.',
  'notes.txt': 'a note',
  '.dsh/skills/release/SKILL.md': '---\nname: release\ndescription: Cuts a release\n---\nTag the commit first.',
}

export const anchored = (rig: Rig) => rig.open({ agentPreset: PLUGIN })

export function expectOpening(request: ModelRequest, tools: string[]) {
  expect(toolNames(request)).toEqual(tools.toSorted())
  expect(request.system).not.toContain('\n')
  expect(transcript(request)).not.toMatch(/file policy|Approval policy|available_skills/)
}

/** Everything that `stock`, a Standard request, holds, with `persona` in place of its own. */
export function expectStandard(request: ModelRequest, stock: ModelRequest, persona: string) {
  expect([...request.tools, ...request.added].sort((a, b) => (a.name < b.name ? -1 : 1))).toEqual(stock.tools)
  expect(currentSystem(request)).toBe(stock.system.replace(/You are a coding agent.*/, persona))
  const untimed = stock.messages.slice(1).filter(({ text }) => !text.startsWith('Time sampled'))
  for (const { text } of untimed) expect(transcript(request)).toContain(text)
}

/** Steps that start a subagent and wait until it has played `script`, and the list of its requests. */
export function subagent(rig: Rig, prompt: string, script: Script = [], tool = 'subagent') {
  const seen = rig.model.on(prompt, script)
  const waitForIt = async () => {
    await expect.poll(() => seen.length).toBe(script.length + 1)
    return 'done'
  }
  return { seen, steps: [{ tool, args: { description: 'A part of the job', prompt } }, waitForIt] }
}
