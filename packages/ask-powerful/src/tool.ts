import { defineTool } from '@deepseek-ai/dsh-tools'
import { type Context, didYouMean, hasWebUi, isSubagent, type ToolDefinition, UserError } from '@dsh-lean/core/internal'
import type { Desk } from './desk.ts'
import { TOOL } from './names.ts'
import { statusOf } from './status.ts'

const parameters = {
  question: { type: 'string', required: true, description: "Self-contained, in the user's language" },
  files: {
    type: 'array',
    description: 'Workspace files; start and end are 1-based lines',
    items: {
      type: 'object',
      additionalProperties: false,
      properties: { path: { type: 'string', required: true }, start: { type: 'integer' }, end: { type: 'integer' } },
    },
  },
  symptom: { type: 'string', description: 'The exact error or wrong behaviour' },
  goal: { type: 'string' },
  constraints: { type: 'string' },
  done_when: { type: 'string' },
  tried: { type: 'string', description: 'What failed, and how' },
  diff: { type: 'boolean', description: "Add these files' uncommitted changes" },
  output: { type: 'string', enum: ['patch', 'code', 'plan', 'explanation'] },
} as const

export function askTool(ctx: Context, desk: Desk): ToolDefinition {
  return defineTool({
    name: TOOL,
    description:
      'When stuck after real attempts, or when asked to, build a prompt that the user pastes into a stronger outside ' +
      'model. That model sees nothing else. Give paths and lines, never code: the files are read for you. ' +
      "The answer comes as the user's next message.",
    parameters,
    output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
    async execute(question, { agent, signal }) {
      if (!agent) throw new UserError(`${TOOL} needs a session.`)
      refuseUnknownKeys(question)
      const prompt = await desk.ask(question, isSubagent(agent) ? 'subagent' : 'model', { agent, signal })
      return statusOf(prompt, hasWebUi(ctx))
    },
  })
}

/** The host lets unknown arguments through, and what the model put in one would be lost unseen. */
function refuseUnknownKeys(question: object): void {
  const known = Object.keys(parameters)
  const unknown = Object.keys(question).find((key) => !known.includes(key))
  if (unknown !== undefined) throw new UserError(`There is no argument "${unknown}".`, didYouMean(unknown, known))
}
