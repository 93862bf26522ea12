// Sections are sorted again after the hooks. One that a hook leaves out keeps its text, and one that is gone leaves a notice.
import { aroundRewrites, type Section } from '../assembly.ts'
import { onService, wrap } from '../patch.ts'

const NOTICE = { name: 'retired', order: 0, text: 'Those instructions no longer apply.', retire: true }
const orders = new Map<string, number | undefined>()

onService<{ section(section: Section): unknown }>('systemPrompt', (systemPrompt) =>
  wrap(systemPrompt, 'section', (register, _, section) => {
    orders.set(section.name, section.order)
    return register(section)
  }),
)

aroundRewrites(async (assembly, rewrite) => {
  const before = assembly.sections.map((section) => ({ ...section, order: orders.get(section.name) }))
  const rewritten = await rewrite({ ...assembly, sections: structuredClone([...before, NOTICE]) })
  const byName = new Map<string, Section>([...before, ...rewritten.sections].map((section) => [section.name, section]))
  if (byName.get(NOTICE.name)?.text !== NOTICE.text) throw new Error('a hook changed the notice of a retired section')
  byName.delete(NOTICE.name)
  const orderOf = ({ name, order }: Section) => order ?? fail(`the section ${name} has no order`)
  return { ...rewritten, sections: [...byName.values()].toSorted((a, b) => orderOf(a) - orderOf(b)) }
})

function fail(message: string): never {
  throw new Error(message)
}
