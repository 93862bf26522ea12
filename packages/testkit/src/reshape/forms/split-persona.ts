// The persona is a prefix, and a suffix after all other sections.
import { hostClass, wrap } from '../patch.ts'

interface SystemPrompt {
  section(section: { name: string; order: number; text: string }): () => void
}

wrap(await hostClass<SystemPrompt>('dsh-system-prompt', 'SystemPrompt'), 'section', (register, _, section) => {
  if (section.name !== 'deployment:persona') return register(section)
  const [prefix = '', suffix = ''] = section.text.split(/ (?=Your working directory)/)
  const disposers = [
    register({ ...section, name: 'deployment:persona-prefix', text: prefix }),
    register({ name: 'deployment:persona-suffix', order: 10_200, text: suffix }),
  ]
  return () => disposers.forEach((dispose) => dispose())
})
