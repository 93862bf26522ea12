import { defineTool } from '@deepseek-ai/dsh-tools'
import {
  type Context,
  didYouMean,
  hasWebUi,
  isSubagent,
  rememberRecent,
  serveRpc,
  type Text,
  textOfError,
  type ToolDefinition,
  UserError,
} from '@dsh-lean/core/internal'
import type { ResultMeta } from './handle.ts'
import { messages } from './locales/index.ts'
import { PLUGIN, TOOL } from './names.ts'
import type { SessionPrompts } from './prompts.ts'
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

const KEPT_FAILURES = 200

export function askTool(ctx: Context, sessionPrompts: SessionPrompts): ToolDefinition {
  // The host logs no structured field for a failed call, so its card asks here for the cause in the page's language.
  const failureOf = rememberRecent(KEPT_FAILURES, (_: unknown): { text?: Text } => ({}))
  serveRpc(ctx, PLUGIN, { failure: (callId) => failureOf(callId).text })

  return defineTool({
    name: TOOL,
    description:
      'When stuck after real attempts, or when asked to, build a prompt that the user pastes into a stronger outside ' +
      'model. That model sees nothing else. Give paths and lines, never code: the files are read for you. ' +
      "The answer comes as the user's next message.",
    parameters,
    output: {
      schema: {
        type: 'object',
        additionalProperties: false,
        properties: { id: { type: 'string', required: true }, status: { type: 'string', required: true } },
      },
      render: (_, { status }) => [{ type: 'text', text: status }],
      presentationMeta: (_, { id }): ResultMeta => ({ askPowerful: { version: 1, id } }),
    },
    async execute(question, { agent, callId, signal }) {
      try {
        if (!agent) throw new UserError(messages.needsSession)
        refuseUnknownKeys(question)
        const prompt = await sessionPrompts.ask(question, isSubagent(agent) ? 'subagent' : 'model', { agent, signal })
        return { id: prompt.id, status: statusOf(prompt, hasWebUi(ctx)) }
      } catch (error) {
        failureOf(callId).text = textOfError(error)
        throw error
      }
    },
  })
}

/** The host lets unknown arguments through, and what the model put in one would be lost unseen. */
function refuseUnknownKeys(question: object): void {
  const known = Object.keys(parameters)
  const unknown = Object.keys(question).find((key) => !known.includes(key))
  if (unknown !== undefined) throw new UserError(messages.noSuchArgument(unknown, didYouMean(unknown, known)))
}
