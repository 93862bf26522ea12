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

const MAX_PATHS = 128

/** Keeps what `open` made for the most recently used paths. */
export function rememberByPath<Value>(open: (path: string) => Value): (path: string) => Value {
  const kept = new Map<string, Value>()
  return (path) => {
    const value = kept.get(path) ?? open(path)
    kept.delete(path)
    kept.set(path, value)
    const [oldest = path] = kept.keys()
    if (kept.size > MAX_PATHS) kept.delete(oldest)
    return value
  }
}
