// Registering a projection resolves to its reader, and the registry's own `stateOf` is deprecated.
import { isPluginCalling, onService, wrap } from '../patch.ts'

interface Projections {
  register(definition: { key: string }): () => void
  stateOf(session: unknown, key: string): unknown
}

onService<Projections>('sessionProjections', (projections) => {
  const stateOf = projections.stateOf.bind(projections)
  wrap(projections, 'stateOf', (read, _, session, key) => {
    if (key.startsWith('dsh-lean/')) console.warn(`sessionProjections.stateOf is deprecated: ${key}`)
    return read(session, key)
  })
  wrap(projections, 'register', (register, _, definition) => {
    const dispose = register(definition)
    if (!isPluginCalling()) return dispose
    return Promise.resolve({ dispose, stateOf: (session: unknown) => stateOf(session, definition.key) })
  })
})
