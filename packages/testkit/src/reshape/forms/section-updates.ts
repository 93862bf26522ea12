// DSH 0.2.3: a section that a hook leaves out keeps its text, some are never interpolated, and edits to contexts are lost.
import { aroundRewrites, type Section } from '../assembly.ts'

const asLiteral = (section: Section) => ({ ...section, interpolate: section.text.includes('{{') })

aroundRewrites(async (assembly, rewrite) => {
  const rewritten = await rewrite({ ...assembly, sections: assembly.sections.map(asLiteral) })
  const find = (list: Section[], { name }: Section) => list.find((entry) => entry.name === name)
  const variables = { ...rewritten.variables }
  const sections = assembly.sections.map((original, index) => {
    const { name, text, interpolate } = find(rewritten.sections, original) ?? original
    if (interpolate !== false || !text.includes('{{')) return { name, text }
    // This host interpolates every section, but not a variable's value.
    variables[`reshaped_${index}`] = text
    return { name, text: `{{reshaped_${index}}}` }
  })
  const contexts = rewritten.contexts.map((entry) => find(assembly.contexts, entry) ?? entry)
  return { ...rewritten, sections, contexts, variables }
})
