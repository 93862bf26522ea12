import { type ModelRequest, type Rig, SHELL, toolNames, transcript } from '@dsh-lean/testkit'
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
  expect(transcript(request)).not.toMatch(/runtime context|available_skills/)
}

/** Everything that `stock`, a Standard request, holds, with `persona` in place of its own. */
export function expectStandard(request: ModelRequest, stock: ModelRequest, persona: string) {
  expect(request.tools).toEqual(stock.tools)
  expect(request.system).toBe(stock.system.replace(/You are a coding agent.*/, persona))
  for (const { text } of stock.messages.slice(1)) expect(transcript(request)).toContain(text)
}

export const subagent = (prompt: string, tool = 'subagent') => ({
  tool,
  args: { description: 'A part of the job', prompt, run_in_background: false },
})
