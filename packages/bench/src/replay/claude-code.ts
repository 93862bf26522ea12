// Claude Code's transcripts. Its tools become the host's nearest ones, so that both arms pay the host's prices for them.
import { SHELL } from '@dsh-lean/testkit'
import { z } from 'zod'
import { type Call, NO_ANSWER, type Outcome, type Recording, type Step, Transcript } from './recording.ts'

const Texts = z.union([z.string(), z.array(z.object({ text: z.string().optional() }))])
const Block = z.object({
  type: z.string(),
  text: z.string().default(''),
  thinking: z.string().default(''),
  id: z.string().default(''),
  name: z.string().default(''),
  input: z.record(z.string(), z.unknown()).default({}),
  tool_use_id: z.string().default(''),
  content: Texts.catch(''),
  is_error: z.boolean().nullish(),
})
const Entry = z.object({
  type: z.string(),
  subtype: z.string().optional(),
  uuid: z.string(),
  sessionId: z.string(),
  agentId: z.string().optional(),
  cwd: z.string(),
  isSidechain: z.boolean().optional(),
  message: z
    .object({ id: z.string().optional(), model: z.string().optional(), content: z.union([z.string(), z.array(Block)]) })
    .optional(),
  toolUseResult: z
    .object({ file: z.object({ totalLines: z.number() }) })
    .optional()
    .catch(undefined),
})

type Input = Record<string, unknown>

const isMessage = ({ type, uuid }: Input) =>
  uuid !== undefined && (type === 'user' || type === 'assistant' || type === 'system')

export function isClaudeTranscript(entries: readonly Input[]): boolean {
  return entries.some((entry) => isMessage(entry) && 'sessionId' in entry)
}

export function readClaudeTranscript(lines: readonly Input[]): Recording {
  const all = lines.filter(isMessage).map((line) => Entry.parse(line))
  const { sessionId, agentId, cwd, isSidechain } = all[0] as z.infer<typeof Entry>
  // A resumed session repeats entries, and an old transcript holds its subagents' too.
  const entries = new Map(all.filter((entry) => entry.isSidechain === isSidechain).map((entry) => [entry.uuid, entry]))
  const transcript = new Transcript()
  const steps = new Map<string | undefined, Step>()
  const asked = new Map<string, { name: string; call: Call; input: Input }>()

  for (const { type, subtype, message, toolUseResult } of entries.values()) {
    if (subtype === 'compact_boundary') transcript.compact()
    if (!message || message.model === '<synthetic>') continue
    const { content, id } = message
    const blocks = typeof content === 'string' ? [Block.parse({ type: 'text', text: content })] : content
    if (type === 'assistant') {
      // Each block of a reply is an entry of its own.
      const step = steps.get(id) ?? { think: '', say: '', calls: [] }
      if (!steps.has(id)) transcript.reply(step)
      steps.set(id, step)
      for (const { type: kind, text, thinking, id: callId, name, input } of blocks) {
        step.think += thinking
        step.say += text
        if (kind !== 'tool_use') continue
        const call = { ...hostCall(name, input), outcome: NO_ANSWER }
        step.calls.push(call)
        asked.set(callId, { name, call, input })
      }
      continue
    }
    for (const block of blocks) {
      transcript.user(block.text)
      const { name, call, input } = asked.get(block.tool_use_id) ?? {}
      if (!name || !call || !input) continue
      const answer = { text: plainText(block.content), isError: block.is_error === true }
      call.outcome = outcomeOf(name, input, answer, { cwd, totalLines: toolUseResult?.file.totalLines })
    }
  }
  return { id: isSidechain ? `${sessionId}/${agentId}` : sessionId, cwd, conversations: transcript.conversations }
}

/** The host adds no reminders to its results, and wraps no errors in tags. */
function plainText(content: z.infer<typeof Texts>): string {
  const text = typeof content === 'string' ? content : content.flatMap((block) => block.text ?? []).join('\n')
  return text.replace(/\n*^<system-reminder>[^]*?<\/system-reminder>\n*|<\/?tool_use_error>/gm, '')
}

function hostCall(name: string, input: Input): Pick<Call, 'tool' | 'args'> {
  const { file_path, pattern, path, description = 'Run a command' } = input
  const todo = (content: unknown, status: unknown) => ({
    content,
    status: status === 'in_progress' || status === 'completed' ? status : 'pending',
  })
  const listed = (value: unknown) => (Array.isArray(value) ? (value as Input[]) : [])
  switch (name) {
    case 'Read':
      return { tool: 'read', args: { file_path, offset: input.offset, limit: input.limit } }
    case 'Edit':
    case 'Write':
    case 'Glob':
      return { tool: name.toLowerCase(), args: input }
    case 'Bash':
      return { tool: SHELL, args: { description, command: input.command } }
    case 'Grep':
      return { tool: 'grep', args: { pattern, path, include: input.glob } }
    case 'Task':
    case 'Agent':
      return { tool: 'subagent', args: { description, prompt: input.prompt } }
    case 'TodoWrite':
      return {
        tool: 'todo_write',
        args: { todos: listed(input.todos).map(({ content, status }) => todo(content, status)) },
      }
    case 'TaskCreate':
    case 'TaskUpdate':
      return { tool: 'todo_write', args: { todos: [todo(Object.values(input).join(' '), input.status)] } }
    case 'AskUserQuestion':
      return {
        tool: 'ask_user_question',
        args: { questions: listed(input.questions).map((one, id) => ({ id: `q${id}`, ...one })) },
      }
    case 'ExitPlanMode':
      return { tool: 'exit_plan_mode', args: { plan: input.plan ?? '' } }
    case 'WebSearch':
      return { tool: 'web_search', args: { queries: [input.query] } }
    case 'WebFetch':
      return { tool: 'web_fetch', args: { url: input.url } }
    case 'Skill':
      return { tool: 'skill', args: { name: input.skill } }
    default:
      return { tool: name, args: input }
  }
}

function outcomeOf(
  name: string,
  input: Input,
  { text, isError }: { text: string; isError: boolean },
  { cwd, totalLines = 0 }: { cwd: string; totalLines?: number },
): Outcome {
  const value = (fields: object): Outcome => ({ kind: 'value', value: fields })
  const relative = (path: string) => (path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path)
  const [exit = '', exitCode = 0] = (isError && /^Exit code (\d+)\n?/.exec(text)) || []
  if (name === 'Bash' && (!isError || exit)) {
    const streams = {
      stdout: { text: text.slice(exit.length), truncated: false },
      stderr: { text: '', truncated: false },
    }
    const ending = { exitCode: Number(exitCode), signal: null, timedOut: false, aborted: false, timeoutMs: 0 }
    return value({ kind: 'foreground', cwd, ...ending, ...streams })
  }
  if (isError) return { kind: 'text', text: `Error: ${text}`, isError }

  const path = input.file_path
  const numbered = name === 'Read' ? [...text.matchAll(/(?:^|\n) *(\d+)[→\t]([^\n]*)/g)] : []
  if (numbered[0])
    return { kind: 'file', first: Number(numbered[0][1]), lines: numbered.map((line) => line[2] ?? ''), totalLines }
  if (name === 'Edit') return value({ path, before: '', after: '' })
  if (name === 'Write')
    return value({ path, operation: text.includes('created') ? 'create' : 'update', before: null, after: '' })

  const found = text
    .split('\n')
    .filter((line) => !/^(?:$|--$|Found \d+ |No (?:files|matches) found|\[Showing |\(Results are)/.test(line))
  if (name === 'Glob') return value({ root: '.', paths: found.map(relative) })
  if (name === 'Grep') return value({ matches: found.map((line) => matchOf(line, input, relative)) })
  return { kind: 'text', text, isError }
}

/** The host's `grep` has one form, a numbered line under its file. A line of context becomes a match. */
function matchOf(line: string, input: Input, relative: (path: string) => string): object {
  if (input.output_mode !== 'content') return { path: relative(line.replace(/:\d+$/, '')), lineNumber: 1, line: '' }
  const [, file, number = 1, text = line] = /^(?:(?!\d+[:-])(\S+?\.\w+|[^\s:]+)[:-])?(\d+)[:-]([^]*)$/.exec(line) ?? []
  const searched = typeof input.path === 'string' ? input.path : '.'
  return { path: relative(file ?? searched), lineNumber: Number(number), line: text }
}
