/** A way in which later hosts differ from the installed one. Each is a file in `forms/` that patches the real host. */
type Form =
  | 'model-selection'
  | 'moving-root'
  | 'on-demand-tools'
  | 'projection-handles'
  | 'section-messages'
  | 'section-updates'
  | 'subagents'
  | 'tool-set'
  | 'tool-step'

const SINCE_0_2_2: Form[] = ['projection-handles', 'model-selection', 'moving-root', 'subagents']
const SINCE_0_2_3: Form[] = [...SINCE_0_2_2, 'section-updates', 'section-messages', 'on-demand-tools']

const preloadOf = (forms: Form[]) => forms.map((form) => new URL(`forms/${form}.ts`, import.meta.url))

/** For each later host, the `preload` that shapes the installed one like it. docs/host-compatibility.md has the sources. */
export const LATER_HOSTS: Record<string, URL[]> = {
  '0.2.2': preloadOf([...SINCE_0_2_2, 'tool-set']),
  '0.2.3': preloadOf([...SINCE_0_2_3, 'tool-set']),
  'the newest source': preloadOf([...SINCE_0_2_3, 'tool-step']),
}

/** The `preload` of a host on which plugins do not find these members of its services, such as `tools.restrict`. */
export function lacking(parts: string[]): URL[] {
  return [new URL(`lacking.ts?${parts.join('&')}`, import.meta.url)]
}
