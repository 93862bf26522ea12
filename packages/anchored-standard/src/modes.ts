export const MODES = ['spec', 'react', 'weak'] as const
export type Mode = (typeof MODES)[number]

const SHELLS = process.platform === 'win32' ? (['pwsh', 'bash'] as const) : (['bash', 'pwsh'] as const)
const FILE_TOOLS: Record<Mode, string[]> = { spec: ['read', 'edit'], react: ['read', 'write'], weak: ['read'] }

/** The tools of a first request, with whichever shell the agent has. */
export function openingTools(mode: Mode, has: (tool: string) => boolean): string[] {
  return [SHELLS.find(has) ?? SHELLS[0], ...FILE_TOOLS[mode]]
}

const REACT =
  'You are a hands-on software engineer. Produce the working code, run it, and fix what fails. ' +
  'Deliver what was asked for, with no scaffolding, test harness or documentation that nobody requested.'

const WEAK =
  'You are a software engineer assistant. First decide whether the task is to repair something that exists or to ' +
  'build something new. To repair, study the code before you change it. To build, write it and run it.'

const FLASH = ' Do not redo a step that is already finished, and do not probe the environment.'

/** The persona of the modes that have their own; `spec` takes the host's Minimal one. */
export function ownPersona(mode: Exclude<Mode, 'spec'>, model = ''): string {
  if (mode === 'react') return REACT
  return /flash/i.test(model) ? WEAK + FLASH : WEAK
}
