export interface Call {
  name: string
  arguments: unknown
}

function objectIn(json: string): Record<string, unknown> | undefined {
  try {
    const parsed: unknown = JSON.parse(json)
    return parsed instanceof Object ? (parsed as Record<string, unknown>) : undefined
  } catch {
    return undefined
  }
}

/** Models leave out empty arguments, and sometimes send them as JSON text. Other text fails validation as it is. */
export function argumentsOf(given: unknown): unknown {
  return typeof given === 'string' ? (objectIn(given.trim() || '{}') ?? given) : (given ?? {})
}

/** The real call in the JSON that a model sent to `mc_call`, unless that is malformed. */
export function unwrap(json: string): Call | undefined {
  const { name, arguments: given } = objectIn(json) ?? {}
  return typeof name === 'string' ? { name, arguments: argumentsOf(given) } : undefined
}
