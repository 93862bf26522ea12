const MCP_NAME = /^mcp__(.+?)__(.+)$/

export function mcpServerOf(name: string): string | undefined {
  return MCP_NAME.exec(name)?.[1]
}

/** An MCP tool's server, and any other tool's first word: `job` for `job_output`. */
export function familyOf(name: string): string {
  return mcpServerOf(name) ?? name.replace(/(?!^)[_-].*/, '')
}

/** The name that an MCP server itself gives the tool. */
export function shortName(name: string): string {
  return MCP_NAME.exec(name)?.[2] ?? name
}

/** The host's text names its tools one by one, so a family this small is listed that way. */
const MAX_SPELLED_OUT = 4

/** Labels each tool with its family's glob, or with its own name where the family has at most `spelledOut` members. */
export function labelTools(names: Iterable<string>, spelledOut: number): Map<string, string> {
  const prefixOf = (name: string) => (mcpServerOf(name) ? `mcp__${familyOf(name)}__` : name.replace(/(?<=.[_-]).*/, ''))
  const labelled = [...Map.groupBy(new Set(names), prefixOf)].flatMap(([prefix, members]) => {
    const isWhole = prefix.endsWith('__') || members.length > spelledOut
    return members.map((name) => [name, isWhole ? `${prefix}*` : name] as const)
  })
  return new Map(labelled)
}

/** What the index says of these tools, sorted: `job_output`, `cordis_*`, `mcp__github__*`. */
export function indexEntries(names: Iterable<string>): string[] {
  return [...new Set(labelTools(names, MAX_SPELLED_OUT).values())].sort()
}

const MAX_INDEX_CHARS = 900
const MORE = 'and more'

/** Within the bound, the host's own tools come before MCP servers, since its text refers to them. */
export function writeIndex(entries: readonly string[]): string {
  const isMcp = (entry: string) => Number(entry.startsWith('mcp__'))
  let room = MAX_INDEX_CHARS
  const kept = entries.toSorted((a, b) => isMcp(a) - isMcp(b)).filter((entry) => (room -= entry.length + 1) >= 0)
  return [...kept.sort(), ...(kept.length < entries.length ? [MORE] : [])].join(' ')
}

export function readIndex(index: string): { entries: string[]; isComplete: boolean } {
  return { entries: index.split(' '), isComplete: !index.endsWith(MORE) }
}
