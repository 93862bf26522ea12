export const en = {
  // Commands
  commandsOf: (command: string): string => `/${command} commands`,
  command: 'Command',
  whatItDoes: 'What it does',
  usage: (usage: string): string => `Usage: ${usage}`,
  noSubcommand: (command: string, typed: string, hint: string): string =>
    `${command} has no subcommand "${typed}".${hint} See ${command} help.`,
  didYouMean: (guess: string): string => ` Did you mean "${guess}"?`,

  // Files
  notRegularFile: 'not a regular file',
  fileTooLarge: (bytes: number, limit: number): string => `${bytes} bytes is over the limit of ${limit}`,
  notUtf8: 'not valid text; save it as UTF-8',

  // A skill's frontmatter
  atLine: (line: number, cause: string): string => `line ${line}: ${cause}`,
  noFrontmatter: 'the first line must be --- and nothing else',
  unclosedFrontmatter: 'no line of --- and nothing else closes the frontmatter',
  frontmatterNotMapping: 'the frontmatter must be lines of "key: value"',
  quoteColon: (cause: string): string => `${cause}; put a value that holds ": " in quotes`,
  keyFault: (key: string, cause: string): string => `"${key}" ${cause}`,
  notKebabCase: (name: string): string => `is "${name}"; it must be kebab-case, such as review-diff`,
  notSkillKey: (right: string): string => `is not a key of a skill; use "${right}"`,
  keyMissing: 'is missing',
  keyNotText: 'must be text, and not empty',
  keyNotFlag: 'must be true or false',

  // Stored settings
  mendFile: (problem: string): string => `Nothing was saved. Mend or delete ${problem}`,
  settingsTooLarge: 'Nothing was saved: the settings would pass 16 MiB.',
  cannotWrite: (folder: string, cause: string): string => `Nothing was saved: ${folder} cannot be written (${cause}).`,

  // Faults in config
  theValue: 'the value',
  valueMissing: (key: string, expected: string): string => `${key} is missing; ${expected}`,
  valueWrong: (key: string, given: string, expected: string): string => `${key} is ${given}; ${expected}`,
  unknownKey: (key: string, hint: string, allowed: string): string =>
    `unknown key "${key}".${hint} Allowed: ${allowed}`,

  // Presets
  noPreset: (id: string): string => `There is no preset "${id}".`,
  presetTaken: (id: string): string => `The host already has a preset "${id}".`,
  noRow: (name: string, hint: string): string => `There is no row "${name}".${hint}`,
  severalRows: (name: string, paths: string): string => `Several rows are called "${name}". Name one of: ${paths}`,
  conditionalRow: (name: string, condition: string): string => `"${name}" is off when ${condition}. Say on or off.`,
  fallbackTitle: 'Preset Fallback',
  fallbackDescription:
    'Opens sessions as Standard when their dsh-lean preset is gone. Switch it off once you need none of them.',

  // The host
  hostLacks: (feature: string, cost: string): string => `This DSH lacks ${feature}, so ${cost}.`,
  noCards: 'commands answer in plain text, without their cards',
  noSettingsForm: 'the Plugins page has no settings form',
  noHostSandbox: 'This DSH has no sandbox of its own, so only a session with full access can run this.',
  logNotRepaired: (problem: string): string =>
    `A session of DSH 0.1 could not be repaired and will not open: ${problem}`,

  // Cards
  running: 'Running…',
  offline: 'Cannot connect to DSH. Trying again…',
  filter: 'Filter',

  // The form on the Plugins page
  settings: 'Settings',
  save: 'Save',
  saved: 'Saved.',
  restoreDefaults: 'Restore defaults',
  notSet: 'Not set',
  on: 'On',
  off: 'Off',
  onePerLine: 'One per line',
  notSaved: (cause: string): string => `Nothing was saved. ${cause}`,
}
