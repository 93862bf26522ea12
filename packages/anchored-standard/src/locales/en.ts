export const en = {
  // The preset
  presetName: 'Anchored Standard',
  presetDescription: 'Opens with a small request that matches the task, then has everything that Standard has.',
  presetNotInstalled: (cause: string): string => `The preset could not be installed: ${cause}`,
  subagentsSetting: 'Give each subagent an opening of its own',
  noOpening: 'sessions get no opening',
  noPreset: 'there is no Anchored Standard preset',

  // The command
  description: 'Show or choose how an Anchored Standard session opens',
  showStatus: 'Show mode, phase and the evidence for the choice',
  openFor: (task: string): string => `Open for this task: ${task}`,
  chooseAgain: 'Let the first message choose again',
  notAnchored: 'This session is not anchored.',
  howToAnchor: 'Pick the preset Anchored Standard before the first message of a session.',
  tooLate: (mode: string): string =>
    `The first message has been sent, so this session stays ${mode}. Start a new session to choose another mode.`,

  // Status
  waiting: 'Waiting for the first message',
  mode: 'Mode',
  notChosen: 'not chosen yet',
  phase: 'Phase',
  opening: 'opening',
  promoted: 'promoted',
  chosenBy: 'Chosen by',
  firstMessage: 'the first message',
  openingSkipped: 'Opening skipped',
  openingTools: 'Opening tools',
  persona: 'Persona',
  personaOverridden: "your /mc persona, in place of the anchor's",
  evidence: 'Evidence',
  readAs: 'Read as',
  speaksFor: 'For',
  noEvidence: 'Nothing in it asks to fix or to build.',
  noLead: 'Neither task has a clear lead.',

  // The task of each mode
  spec: 'fix, debug, maintain',
  react: 'build, create, add',
  weak: 'unclear',

  // Each kind of cue
  request: 'request',
  change: 'change',
  wish: 'wish',
  symptom: 'symptom',
  hint: 'hint',
  question: 'question',
  trace: 'error output',
  form: 'issue form',

  // Why the opening is skipped
  planMode: 'plan mode',
  codeMode: 'Code Mode',
  skillInvoked: 'the first message brings up a skill',
  begunByCommand: (command: string): string => `/${command} began the session`,
  noMessage: 'no text from the user began the session',
  toolMissing: (tool: string): string => `the tool "${tool}" is missing`,
  notLoaded: 'the plugin was not loaded for the first request, or it logged an error',
}
