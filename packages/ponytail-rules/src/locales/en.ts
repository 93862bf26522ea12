export const en = {
  // The command
  description: 'Minimal-code rules: show or set the level, or run a task',
  hint: 'lite | full | ultra | off | init | help | <task>',
  helpBare: 'The same as status. Followed by a task, runs that task',
  helpStatus: 'Level, folder, skills, problems and cost',
  helpOn: 'The default level, or full if that is off',
  helpInit: 'Opt this project in; --vendor also copies the text in',
  helpDefault: 'The level of projects that have no state file',
  helpBaseline: 'The level outside opted-in projects',
  helpSkills: 'The skills and their files',
  helpReview: 'How to ask for a review',
  reviewIsSkill: 'Review is a skill, not a level.',
  howToReview: 'Send /ponytail-review while the level is not off.',
  notAnOption: (word: string, flag: string): string => `"${word}" is not an option here; ${flag} is.`,
  taskSent: (level: string): string => `The task was sent, at level ${level}.`,
  taskSentWhileOff: (command: string): string =>
    `The task was sent, but Ponytail is off. ${command} on switches it on.`,

  // The levels
  off: 'No rules and no skills',
  lite: 'Build what is asked, and mention the simpler way',
  full: 'Hold every change to the least code that works',
  ultra: 'Also question whether the change is needed',
  wordIsNoLevel: (word: string): string => `"${word}" is not a level.`,
  notALevel: 'Not a level.',
  useOneOf: (levels: string): string => ` Use one of ${levels}.`,

  // Where a level comes from
  levelFrom: (level: string, source: string): string => `${level}, from ${source}`,
  ownLevel: 'this session',
  savedBaseline: 'the saved baseline',
  ownConfig: (key: string): string => `${key} in the config of ponytail-rules`,
  otherConfig: (key: string): string => `${key} in the profile's config`,
  outsideDefault: 'the default outside projects',

  // Changing the level. The first two are read back from session logs, so their English must stay as it is.
  setForSession: (level: string): string => `Ponytail is ${level} for this session.`,
  setForProject: (level: string): string => `Ponytail is ${level} for this project.`,
  defaultSet: (level: string): string => `The default is now ${level}.`,
  baselineSet: (level: string): string => `The baseline outside opted-in projects is now ${level}.`,
  savedIn: 'Saved in',
  projectsWithoutState: 'Projects without state',
  thisSession: 'This session',
  thisProject: 'This project',
  initKeepsLevel: (command: string): string => `${command} init keeps a level for the whole project.`,
  needsNoFile: (line: string): string => ` ${line} needs no file.`,
  rulesWithdrawn: 'The next request withdraws the rules.',
  rulesAdded: (tokens: string): string => `The next request carries the rules, about ${tokens} tokens.`,
  rulesAndSkillsAdded: (tokens: string): string =>
    `The next request carries the rules, about ${tokens} tokens, and the skill list.`,
  cacheHits: ' The cache still hits.',
  systemTextChanges:
    ' The system text changes: Flash is sent all of it again, and on Pro that request misses the cache.',
  menuLacksSkills:
    'The / menu lists the skills once you reload the page. Typing a name, such as /ponytail-review, works now.',
  menuKeepsSkills: 'The / menu may list the skills until you reload the page, but they no longer load.',
  stateNotSaved: (command: string): string =>
    `The project's state file could not be written. ${command} off tells why.`,
  howToResume: (command: string): string => `${command} on switches it back on.`,
  switchedOff: 'Switched off by your message',

  // init
  optedIn: (path: string): string => `This project is opted in: ${path}`,
  setUpButOff: (line: string): string => `The folder is ready, but Ponytail is off here. Type ${line} to switch it on.`,
  added: 'Added',
  nothing: 'nothing',
  ownRulesKept: 'The folder already holds rules, so no others were copied.',

  // Status
  statusTitle: (level: string): string => `Ponytail level: ${level}`,
  level: 'Level',
  baseline: 'Baseline',
  folder: 'Folder',
  rules: 'Rules',
  skills: 'Skills',
  cost: 'Cost',
  packaged: 'packaged',
  noFolder: (name: string, command: string): string => `no ${name} here or above; ${command} init makes one`,
  notOptedIn: (path: string, command: string): string =>
    `${path} has no state or rules, and skills alone do not opt in; ${command} init does`,
  skillsDisabled: 'none: the config has skills: false',
  skillsUnavailable: 'none: this DSH cannot list them',
  skillsWhileOff: 'none while the level is off',
  noTokens: 'no tokens',
  tokens: (rules: string, skills: string): string => `about ${rules} tokens of rules and ${skills} of skill list`,
  afterOpening: 'The rules follow the anchored opening request.',
  sentAsMessage: "This session's prompt takes no section of ours, so the rules go in a message.",
  sectionHidden: (name: string): string =>
    `The rules are not reaching the model: another plugin hides or replaces the section "${name}".`,
  duplicate: (path: string): string => `duplicate: ${path}`,
  skipped: (problem: string): string => `skipped: ${problem}`,
  more: (count: number): string => `… and ${count} more`,

  // The list of skills
  skillsTitle: 'Ponytail skills',
  skill: 'Skill',
  calledBy: 'Called by',
  from: 'From',
  modelAndUser: 'model, you',
  model: 'model',
  user: 'you',
  nobody: 'nobody',
  replacedBy: (source: string): string => `replaced by the ${source} skill of this name`,

  // Files
  blankState: 'blank, so the next source decides',
  noRules: 'it holds no rules',
  linksOutside: 'it links to a file outside the project',
  otherRulesWin: (path: string, winner: string): string => `${path}: ${winner} holds rules too, and comes first`,
  notJsonObject: 'not a JSON object',
  notJson: (cause: string): string => `not valid JSON (${cause})`,
  noSkillFile: (folder: string): string => `${folder}: no SKILL.md`,
  nameTaken: (path: string, name: string, first: string): string => `${path}: the name "${name}" is taken by ${first}`,
  tooManySkills: (count: number, limit: number): string => `${count} skills is over the limit of ${limit}`,
  isLink: (path: string): string => `${path} is a symbolic link, and nothing is written through one.`,
  cannotWrite: (path: string, cause: string): string => `Cannot write ${path}: ${cause}.`,
  readOnly: 'the project is read-only',
  diskFull: 'the disk is full',

  // What is lost on a host that lacks a feature
  withoutSessionState: 'a session has no level of its own, and the rules can be sent only with placement: section',
  withoutSections: 'the rules go in a message',
  withoutSkills: 'the skills are not listed',
  withoutWorkingDirectory: 'the project is the folder in which the session was opened',
  noSessionLevels: 'This DSH cannot keep a level for one session.',

  // The chip
  chipLabel: 'Ponytail level',
  chipSource: (source: string): string => `From: ${source}`,

  // The form on the Plugins page
  defaultModeSetting: 'Level in a project that names none',
  baselineSetting: 'Level outside opted-in projects',
  payloadSetting: 'Text of the rules: the whole skill, or the shorter rules',
  placementSetting: 'Send the rules in a message (context) or in the system text (section)',
  skillsSetting: 'List the skills',
  subagentsSetting: 'Give subagents the rules and skills',
  duplicatesSetting: 'Tell the model when an instruction file holds the rules too',
  dirNameSetting: 'Folder that opts a project in',
  skillRankSetting: 'Rank against skills of the same name; lower wins',
  commandSetting: 'Add the command',
  commandNameSetting: 'Name of the command',
  contextOrderSetting: 'Position of the section',
  contextNameSetting: 'Name of the section',
}
