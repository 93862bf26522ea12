/** Repeats its last result for as long as the arguments are the same objects. */
export function rememberLast<Args extends unknown[], Result>(
  compute: (...args: Args) => Result,
): (...args: Args) => Result {
  let last: { args: Args; result: Result } | undefined
  return (...args) => {
    if (!last?.args.every((arg, index) => arg === args[index])) last = { args, result: compute(...args) }
    return last.result
  }
}

/** Keeps what `compute` made for the `limit` most recently used keys. */
export function rememberRecent<Key, Value>(limit: number, compute: (key: Key) => Value): (key: Key) => Value {
  const kept = new Map<Key, Value>()
  return (key) => {
    const value = kept.has(key) ? (kept.get(key) as Value) : compute(key)
    kept.delete(key)
    kept.set(key, value)
    const [oldest = key] = kept.keys()
    if (kept.size > limit) kept.delete(oldest)
    return value
  }
}

/** Keeps what `compute` made for an object for as long as that object lives. */
export function rememberFor<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const kept = new WeakMap<Key, Value>()
  return (key) => {
    if (!kept.has(key)) kept.set(key, compute(key))
    return kept.get(key) as Value
  }
}
