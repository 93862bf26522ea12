// A system message holds only the sections that changed, a block each. Plugins read them so; the model's requests stay.
import type { Section } from '../assembly.ts'
import { isPluginCalling, onService, wrap } from '../patch.ts'

interface Assembly {
  sections: Section[]
  variables: Record<string, string>
}

interface Message {
  role: string
  content: { type: 'text'; text: string }[]
  source: object
}

interface Sessions {
  ctx: { on(name: 'session/created', listener: (session: { deriveMessages(): Message[] }) => void): void }
}

/** The sections behind each whole system text that the host has assembled. */
const sectionsOf = new Map<string, Section[]>()

onService<{ assemble(context: object): Promise<Assembly> }>('systemPrompt', (systemPrompt) =>
  wrap(systemPrompt, 'assemble', async (assemble, _, context) => {
    const assembly = await assemble(context)
    const fill = (text: string) =>
      text.replace(/\{\{(\w+)\}\}/g, (all, name: string) => assembly.variables[name] ?? all)
    const sections = assembly.sections.map((section) => ({ ...section, text: fill(section.text) }))
    sectionsOf.set(sections.flatMap(({ text }) => text || []).join('\n\n'), sections)
    return assembly
  }),
)

function asUpdates(messages: Message[]): Message[] {
  const sent = new Map<string, string>()
  return messages.map((message) => {
    const whole = message.role === 'system' && message.content[0]?.text
    if (!whole) return message
    const changed = sectionsOf.get(whole)?.filter(({ name, text }) => text !== (sent.get(name) ?? ''))
    if (!changed) throw new Error('a system text is not from an assembly')
    for (const { name, text } of changed) sent.set(name, text)
    const sections = changed.map(({ name, order }, contentIndex) => ({ name, order, state: 'active', contentIndex }))
    const content = changed.map(({ text }) => ({ type: 'text' as const, text: text.trim() }))
    return { ...message, content, source: { kind: 'system-prompt', sections } }
  })
}

onService<Sessions>('sessions', ({ ctx }) =>
  ctx.on('session/created', (session) =>
    wrap(session, 'deriveMessages', (derive) => (isPluginCalling() ? asUpdates(derive()) : derive())),
  ),
)
