export const en = {
  // The Plugins page and the host
  description: 'List, write, adopt, trust, run and test skills',
  homeSetting: 'Folder of your own skills, config.yaml and logs',
  modeSetting: 'How skills come up, unless config.yaml or a manifest says otherwise',
  scopeDirsSetting: 'Folders in which scoped skills apply',
  scopeSessionsSetting: 'Sessions in which scoped skills apply',
  disableSetting: 'Names or prefixes of skills to switch off',
  logLevelSetting: 'What /skills logs records',
  timeoutSetting: 'Milliseconds that one action may run',
  outputSetting: "Bytes of an action's output that the model gets",
  withoutSessionState: 'no skill comes up',
  withoutTool: 'the model cannot run scripts',
  withoutCatalog: 'skills come up only by a trigger or by name',
  withoutWorkingDirectory: 'scripts always run in the workspace',

  // Words that several cards use
  skill: 'Skill',
  state: 'State',
  origin: 'From',
  cause: 'Cause',
  trigger: 'Trigger',
  result: 'Result',
  project: 'project',
  user: 'user',
  none: 'none',
  nothing: 'nothing',
  on: 'on',
  switchedOff: 'off',
  anyName: '<name>',

  // A skill's state, and its cause
  auto: 'auto',
  manual: 'manual',
  off: 'off',
  outOfScope: 'out of scope',
  waiting: 'waiting',
  shadowed: 'shadowed',
  broken: 'broken',
  byDefault: 'default',
  pluginSettings: "the plugin's settings",
  modeSetBy: (mode: string, source: string): string => `${mode}, set by ${source}`,
  disabledBy: (source: string): string => `disabled by ${source}`,
  heldByFault: (source: string): string => `held back by a fault in ${source}`,
  needsTrust: (name: string): string => `read it with /skills show ${name}; needs /skills trust ${name}`,
  needsTrustAgain: (name: string): string => `its files changed; needs /skills trust ${name}`,
  listedBy: (cause: string, plugin: string): string =>
    `${cause}. Meanwhile ${plugin} lists its text, as it asks for no trust`,
  wins: (winner: string): string => `${winner} wins`,
  unusable: (name: string, state: string, cause: string): string => `${name} is ${state}: ${cause}`,
  isManual: (name: string, alias: string): string =>
    `${name} is manual: it runs only after the user names it, as with /${alias}`,
  isBroken: (name: string, problem: string): string => `"${name}" is broken: ${problem}`,
  noSuchSkill: (name: string, hint: string): string => `There is no skill "${name}".${hint}`,

  // Notices in the chat
  usedNotice: (names: string): string => `Brought up: ${names}`,
  waitingNotice: (names: string): string => `Waiting for your trust: ${names}`,
  readThenTrust: (name: string): string =>
    `Read it with /skills show ${name}, then allow it with /skills trust ${name}.`,
  faultNotice: (source: string): string => `There is a fault in ${source}`,
  seeDoctor: 'Skills that it might restrict are held back until it is mended. /skills doctor names the fault.',

  // Faults in a skill's files
  notYaml: (cause: string, hint: string): string => `${cause}${hint}`,
  quoteColon: '; put a value that holds ": " in quotes',
  quoteBackslash: '; put a value that holds a backslash in single quotes',
  badFrontmatter: (cause: string): string => cause,
  keyMissing: (key: string): string => `${key} is missing, and there is no SKILL.md to take it from`,
  expectedName: 'expected letters and digits joined by - _ or . such as projectA.daily-report',
  expectedVariable: 'expected only the name of a variable, such as API_KEY',
  expectedFewerPaths: 'expected at most 64 paths',
  expectedSample: 'expected message, params, output or error',
  needsWords: 'a keyword trigger needs "words"',
  needsPatterns: 'a regex trigger needs "patterns"',
  badPattern: (cause: string): string => cause,
  cutByComment: (kept: string, cut: string): string =>
    `YAML takes "#${cut}" for a comment, so the trigger is only "${kept}"; put it in single quotes`,
  wordIsPattern: (word: string): string =>
    `the keyword "${word}" looks like a regular expression; those go under "patterns"`,
  wordHasComma: (word: string): string =>
    `"${word}" is one keyword, comma and all; give each a line, or put the phrase in quotes`,
  patternHasSlashes: (pattern: string): string =>
    `the slashes around ${pattern} must be in the message too; take them off, or write \\/ if that is meant`,
  unknownLanguage: (script: string, endings: string): string => `"${script}" must end in one of ${endings}`,
  needsShell: (script: string): string => `"${script}" is a shell script, and permissions.shell.enabled is false`,
  leavesFolder: (path: string): string => `"${path}" leaves the skill's folder`,
  noSuchFile: (path: string): string => `there is no file "${path}"`,
  actionTwice: (name: string): string => `two actions are named "${name}"`,
  inputsAndArgs: 'an action takes "inputs" or "args", not both',
  unknownInput: (name: string): string => `the input "${name}" is not among param_schema.properties`,
  placeholderInArgs: (name: string): string =>
    `a text in "args" is passed as it is; for the parameter write { input: ${name} }`,
  badSchema: (cause: string): string => `param_schema: ${cause}`,
  notASkill: (folder: string, file: string): string =>
    `${folder}: it holds ${file}, but there is no manifest.yaml or SKILL.md`,
  tooManySkills: (folder: string, limit: number): string => `${folder}: more than ${limit} skills and groups`,
  tooManyFiles: (folder: string, limit: number): string => `${folder} holds more than ${limit} files`,
  tooManyBytes: (folder: string, limit: number): string => `${folder} holds more than ${limit} MiB`,
  linkLeavesFolder: (path: string): string => `${path} is a link that leaves the skill's folder`,
  namesCollide: (place: string, name: string, other: string, folder: string): string =>
    `${place}: "${name}" collides with "${other}" in ${folder}, which wins`,
  badLaunchMode: (typed: string, modes: string): string => `PONYTAIL_SKILLS_MODE is "${typed}"; use ${modes}`,

  // Refusals of a run
  noActions: (name: string): string => `${name} has no actions.`,
  nameAnAction: (name: string, actions: string): string => `Name one action of ${name}: ${actions}.`,
  noSuchAction: (name: string, action: string, actions: string, hint: string): string =>
    `${name} has no action "${action}". It has: ${actions}.${hint}`,
  invalidParams: (name: string, faults: string, today: string): string =>
    `Invalid parameters for ${name}; no script was run.\n- ${faults}\nToday is ${today}.`,
  paramsTooLarge: 'they are over the limit of 64 KiB',
  schemaTooSlow: 'a pattern in param_schema is too slow',
  holdsNul: (name: string): string => `${name} holds a NUL character`,
  paramMissing: (name: string, schema: string): string => `${name} is missing${schema && `; expected ${schema}`}`,
  paramUnknown: (name: string, known: string): string => `${name} is unknown; expected only ${known}`,
  paramWrong: (name: string, given: string, rule: string, form: string): string =>
    `${name} is ${given}; it ${rule}${form}`,
  omittedBefore: (omitted: string, given: string): string =>
    `${given} cannot be given without ${omitted}, whose place it would take; no script was run.`,
  grantIsPattern: (grant: string): string => `The grant "${grant}" is a pattern; name a file or a folder.`,
  grantIsLink: (grant: string, target: string): string =>
    `The grant "${grant}" is a link to ${target}, outside the workspace. If that is meant, grant that path as well.`,
  notInstalled: (program: string): string => `${program} is not installed, or not on PATH`,
  brokenVenv: (folder: string): string => `The Python that made ${folder} is gone; make that folder again`,
  noSandboxFor: (system: string): string => `there is no sandbox for ${system}`,
  noBubblewrap: 'bubblewrap is not installed',
  fileLimits: 'file reads, file writes',
  allLimits: 'file reads, file writes, network access',
  askUnconfined: (name: string, limits: string, fault: string): string =>
    `Run the skill ${name} unconfined? Its limits on ${limits} cannot be enforced here: ${fault}`,
  refusedUnconfined: (name: string, limits: string, fault: string): string =>
    `${name} was not run: its limits on ${limits} cannot be enforced here (${fault}), and nobody approved a run without them. The user can allow that with /skills trust ${name} --unconfined`,
  askElsewhere: (name: string, folder: string, reads: string, writes: string): string =>
    `Run the skill ${name} in ${folder}, outside this session's workspace? It reads ${reads}, and writes ${writes}.`,
  refusedElsewhere: (name: string, folder: string): string =>
    `${name} was not run: the working directory is ${folder}, outside this session's workspace, and nobody approved a run there. Go back to the workspace, or open a session in that folder.`,

  // How a run went
  running: (name: string): string => `${name} is running…`,
  ran: (name: string): string => `${name} ran`,
  ranWithWarnings: (name: string): string => `${name} ran, with warnings`,
  failed: (name: string): string => `${name} failed`,
  wasNotRun: (name: string): string => `${name} was not run`,
  cancelled: (name: string): string => `${name} was cancelled`,
  exitCode: (code: number): string => `exit code ${code}`,
  killedBy: (signal: string): string => `it was killed by ${signal}`,
  timedOut: (ms: number): string => `it timed out after ${ms} ms`,
  tooMuchOutput: 'it was stopped after 8 MiB of output',
  notRun: (actions: string): string => `Not run: ${actions}.`,
  ranUnconfined: "This ran unconfined: the skill's permissions were not enforced.",
  withheldWrites: (mode: string, paths: string): string =>
    `This session is ${mode}, so it withheld writes to ${paths}.`,

  // What a skill's permissions lack
  grantsAre: (reads: string, writes: string, network: string): string =>
    `Its grants are: read ${reads}; write ${writes}; network ${network}. Other files look missing to it.`,
  grantMissing: (grant: string, folder: string, hint: string): string =>
    `the read grant "${grant}" names nothing in ${folder}.${hint}`,
  grantGuarded: (grant: string): string =>
    `the write grant "${grant}" has no effect, since skills, settings and git's hooks and config stay read-only.`,
  lacksRead: (path: string): string => `${path} exists, but the skill has no grant to read it.`,
  lacksWrite: (path: string): string => `The skill has no grant to write ${path}.`,
  lacksHistory: 'The script runs git, but the skill has no grant to read this repository.',
  lacksCheckout: (top: string): string =>
    `Git would take the hidden files for deleted ones, so status, diff and commit need a grant to read the whole checkout (${top}).`,
  lacksNetwork: 'The script uses the network, for which the skill has no grant.',
  lacksVariable: (name: string): string => `The script reads the variable ${name}, which the skill has no grant for.`,
  variableUnset: (name: string): string => `${name} was not set when DSH started.`,
  deadLink: (link: string, target: string): string =>
    `${link} is a link to ${target}, which the skill has no grant to read, so it looks missing.`,
  useTempFolder: (path: string): string => `${path} cannot be written. The script's own temporary folder is $TMPDIR.`,
  neverWritable: (path: string): string =>
    `No grant opens ${path} to writing. The script can keep files in $SKILL_CACHE.`,
  noModule: (name: string, python: string, source: string): string =>
    `The module ${name} is not installed for ${python} (${source}).`,
  noPackage: (name: string, folder: string): string => `The package ${name} is not installed. Install it in ${folder}.`,
  toGrant: (place: string): string => `If that is meant, make this the permissions of ${place}:`,
  skillsVenv: "the skill's .venv",
  projectsVenv: "the project's .venv",
  usersPython: 'your own, from PATH',

  // Arguments of commands
  unknownOption: (option: string, hint: string): string => `Unknown option ${option}.${hint}`,
  nameASkill: 'Name a skill.',
  oneAtATime: 'Name one skill at a time, and put a path with spaces in quotes.',
  notAPair: (word: string, actions: string): string =>
    `"${word}" is not key=value, nor an action (${actions}). Quote a value that has spaces.`,

  // /skills
  listSummary: 'List the skills, each with its state and the cause',
  noSkills: 'No skills are installed',
  howToStart: (folder: string): string =>
    `Write one with /skills init <name>, bring one in with /skills adopt <folder>, or put one in ${folder}.`,
  usableCount: (usable: number, all: number): string => `${usable} of ${all} skills can be used`,
  toolUnlisted:
    'This session began without skill_run. A model that takes added tools gets it with no cache miss, and any other is told how to call it; a new session lists it.',

  // /skills init, adopt and remove
  initSummary: 'Write a working skill into this project, or into your own folder',
  adoptSummary: 'Copy in a SKILL.md folder, and draft a manifest for its scripts',
  removeSummary: 'Take a skill out, keeping a copy',
  badName: 'A name is up to 64 letters and digits, joined by - _ or . such as projectA.daily-report',
  alreadyExists: (path: string): string => `Nothing was written. It exists: ${path}`,
  created: (path: string): string => `Created ${path}`,
  trustedAsItIs: (name: string): string => `It is trusted as it is. After an edit, run /skills trust ${name}.`,
  noSkillIn: (folder: string): string => `There is no SKILL.md in ${folder}.`,
  severalSkillsIn: (folder: string, count: number, example: string): string =>
    `${folder} is not a skill, but holds ${count}. Name one, such as ${example}.`,
  bringsManifest: (folder: string): string =>
    `Nothing was copied. ${folder} has a manifest of its own, whose grants would hold at once in your folder. Adopt it into a project and read it there, or copy it yourself.`,
  adoptIntoItself: (folder: string): string => `Nothing was copied: the copy would lie inside ${folder}. Add --user.`,
  adopted: (name: string, path: string): string => `Copied ${name} to ${path}`,
  draftedManifest: (path: string): string =>
    `Nothing was run. This draft in ${path} grants nothing; add the triggers and permissions that you want.`,
  keptManifest: 'Nothing was run. It came with this manifest.',
  checkWithShow: (name: string): string => `/skills show ${name} says what its scripts seem to need.`,
  notAUserSkill: (name: string): string => `Your own folder has no skill "${name}".`,
  removed: (path: string): string => `Removed ${path}`,
  keptIn: (path: string): string => `A copy is kept in ${path}.`,

  // /skills show, trust and untrust
  showSummary: 'Show everything about a skill, without running it',
  trustSummary: "Trust a project's skill until its files change",
  untrustSummary: 'Take trust back',
  about: 'Description',
  actions: 'Actions',
  parameters: 'Parameters',
  template: 'Template',
  folder: 'Folder',
  scripts: 'Scripts',
  reads: 'Reads',
  writes: 'Writes',
  network: 'Network',
  shellScripts: 'Shell scripts',
  variables: 'Environment variables',
  onlyItsFolder: 'only its folder and its runtime',
  outsideWorkspace: (paths: string): string => `Outside the workspace: ${paths}`,
  withheldHere: (paths: string): string => `Withheld by this session's sandbox: ${paths}`,
  fileCount: (count: number): string => `Files: ${count}`,
  tooLongToShow: (path: string): string => `${path} is too long to show here; read it in an editor.`,
  howToTrust: (name: string): string => `To allow it: /skills trust ${name}`,
  trusted: (name: string): string => `${name} is trusted until its files change`,
  trustedUnconfined:
    'Where this machine cannot enforce these permissions, its scripts now run without them and without asking.',
  howToUntrust: (name: string): string => `To take this back: /skills untrust ${name}`,
  untrusted: (name: string): string => `${name} is no longer trusted`,
  untrustedOwn: (name: string): string => `${name} is your own skill. It now runs unconfined only if you approve.`,

  // /skills use, enable, disable and mode
  useSummary: 'Bring up a skill with your next message',
  enableSummary: 'Switch skills on in this session',
  disableSummary: 'Switch skills off in this session',
  modeSummary: 'Set how skills are brought up in this session',
  goesWithNext: (name: string): string => `${name} goes to the model with your next message`,
  enabled: (names: string): string => `Enabled in this session: ${names}`,
  disabled: (names: string): string => `Disabled in this session: ${names}`,
  selectsNothing: (selector: string, hint: string): string =>
    `No skill is named "${selector}" or starts with that word.${hint}`,
  notAMode: (typed: string, modes: string): string => `"${typed}" is not a mode. Use ${modes}`,
  modeSet: (mode: string): string => `Every skill is ${mode} in this session`,

  // /skills why
  whySummary: 'Show which triggers a message matches, and which wins',
  priority: 'Priority',
  length: 'Length',
  winner: 'wins',
  lowerPriority: 'lower priority',
  shorterMatch: 'shorter match',
  laterByName: 'later by name',
  namedGoesFirst: 'a named skill goes first',
  messageNames: (names: string): string => `The message names ${names}`,
  bringsUpNothing: 'This message brings up no skill',
  tooSlow: (name: string, pattern: string): string => `skipped ${name}: ${pattern} was too slow`,

  // /skills run and test
  runSummary: 'Run its actions without the model, or only show the commands and grants',
  wouldRun: (name: string, folder: string): string => `${name} would run this in ${folder}`,
  testSummary: "Run a skill's samples.yaml offline, or every skill's",
  sample: 'Sample',
  passed: 'passed',
  success: 'success',
  noSkill: 'no skill',
  skipped: (cause: string): string => `skipped: ${cause}`,
  noSamples: 'There is no samples.yaml to run.',
  testTally: (passed: number, failed: number, skipped: number): string =>
    `${passed} passed, ${failed} failed${skipped > 0 ? `; skills skipped: ${skipped}` : ''}`,
  sampleFileLeaves: (path: string): string => `the sample file "${path}" leaves the workspace`,
  wrongTrigger: (expected: string, winner: string): string =>
    `expected trigger: ${expected}, but the message brings up ${winner}`,
  wrongError: (expected: string, got: string): string => `expected an error with "${expected}", got: ${got}`,
  wrongOutput: (expected: string, got: string): string => `expected "${expected}" in: ${got}`,

  // /skills doctor
  doctorSummary: 'Check manifests, triggers, grants, interpreters and the sandbox',
  noProblems: 'No problems found',
  problemCount: (count: number): string => `Problems found: ${count}`,
  machineEnforces: 'This machine enforces',
  enforcesAll: (program: string): string => `file reads, file writes and network, by ${program}`,
  enforcesNothing: (fault: string): string => `nothing (${fault}); each run needs approval`,
  sessionSandbox: "This session's sandbox",
  workingDirectory: 'Working directory',
  haveNetwork: 'Have network',
  mayRunUnconfined: 'May run unconfined',
  waitingForTrust: 'Waiting for trust',
  sharedTrigger: (trigger: string, names: string, winner: string): string =>
    `"${trigger}" triggers ${names}; ${winner} wins`,
  hostCollision: (name: string, source: string): string =>
    `"${name}" collides with a ${source} skill, which takes its place in the catalog`,

  // /skills logs
  logsSummary: 'Show recent decisions, newest first',
  nothingLogged: (level: string): string => `Nothing is logged at level ${level}`,
  recentDecisions: (level: string): string => `Recent decisions at level ${level}`,
  time: 'Time',
  decision: 'Decision',
  logNamed: (names: string): string => `named by the user: ${names}`,
  logPicked: (name: string): string => `picked by the model: ${name}`,
  logTriggered: (name: string, trigger: string, beaten: string): string => `triggered ${name} by "${trigger}"${beaten}`,
  logOver: (names: string): string => `, over ${names}`,
  logNoMatch: (count: number): string => `no trigger matched among ${count} skills`,
  logRefused: (name: string, cause: string): string => `refused ${name}: ${cause}`,
  logStarting: (command: string, grants: string): string => `starting ${command} with ${grants}`,
  logRan: (name: string, action: string, result: string, ms: number, how: string): string =>
    `ran ${name} ${action}: ${result}, ${ms} ms${how}`,
  logOk: 'ok',
  logFailed: 'failed',
  logUnconfined: ', unconfined',
  logTrusted: (folder: string, how: string): string => `trusted ${folder}${how}`,
  logUntrusted: (folder: string): string => `untrusted ${folder}`,
}
