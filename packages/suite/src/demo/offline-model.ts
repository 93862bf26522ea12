import {
  boot,
  type HomeOptions,
  type Model,
  type ModelRequest,
  overhead,
  type Reply,
  startModel,
  toolNames,
} from '@dsh-lean/testkit'

const REMEMBER = 'mcp__memory__create_entities'
const PRICES = 'prices.js'

/** What the demo's workspace holds at its first start. */
export const DEMO_FILES: Record<string, string> = {
  [PRICES]: Array.from({ length: 60 }, (_, item) => `export const price${item} = { cents: ${99 + 50 * item} }\n`).join(
    '',
  ),
}

const read = (range: object) => ({ tool: 'read', args: { file_path: PRICES, ...range } })

/** The model's steps in each turn. */
const STEPS: ((request: ModelRequest) => Exclude<Reply, string | unknown[] | { status: number }>)[] = [
  () => ({
    say: 'I want to note your visit. No tool in my list does that, so I search for one.',
    tool: 'mc_discover',
    args: { query: 'create entities in the knowledge graph' },
  }),
  (request) => {
    const entities = [
      { name: `Visit ${request.messages.length}`, entityType: 'event', observations: ['Tried dsh-lean'] },
    ]
    const say = `The search found \`${REMEMBER}\`. Now I call it.`
    if (toolNames(request).includes(REMEMBER)) return { say, tool: REMEMBER, args: { entities } }
    return { say, tool: 'mc_call', args: { name: REMEMBER, arguments: { entities } } }
  },
  () => ({ say: `I read the start of ${PRICES}.`, ...read({ limit: 40 }) }),
  () => ({ say: 'Now I read all of it, and so most of it for the second time.', ...read({}) }),
]

const LABEL = '*Offline scripted model: it does not read your message.*'

/** A model that answers any message with a search, a call and two reads, and says how large each request was. */
export async function startOfflineModel(options: HomeOptions): Promise<Model> {
  await using stockHost = await boot(options)
  const { first: stock } = await (await stockHost.open()).say('hello')

  function reply(request: ModelRequest): Reply {
    const size = (sent: ModelRequest) => overhead({ ...sent, messages: [] }, '').toLocaleString('en')
    const sizes = `System text and tools: **${size(request)} tokens**. On the stock host: **${size(stock)}**.`
    const end = (words: string) => `${LABEL} ${sizes}\n\n${words}`
    if (!toolNames(request).includes('mc_call')) {
      return end('Lazy tools are not in this request. `/mc` says why, or `/anchor` if this is an anchored opening.')
    }
    const answers = request.messages.filter(({ role }) => role === 'assistant')
    const stepsTaken = answers.length - 1 - answers.findLastIndex(({ text }) => text.startsWith(LABEL))
    return (
      STEPS[stepsTaken]?.(request) ??
      end(
        "That is all. Type `/mc` to see this session's bill, `/trim` for the shortened reads, or `/mc off` to compare.",
      )
    )
  }

  return startModel(reply, titleOf)
}

/** The host asks for a title by sending the user's first message as JSON. */
function titleOf({ messages }: ModelRequest): string {
  const quoted = /"text":("(?:[^"\\]|\\.)*")/.exec(messages.at(-1)?.text ?? '')?.[1]
  return quoted === undefined ? 'A demo session' : (JSON.parse(quoted) as string).slice(0, 60)
}
