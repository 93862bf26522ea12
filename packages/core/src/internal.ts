export { type Args, parseArgs } from './command/args.ts'
export { type CommandCall, registerCommand } from './command/register.ts'
export { openCards } from './command/cards.ts'
export { describeFaults } from './config.ts'
export { withoutFences } from './fences.ts'
export { type Subcommand } from './command/dispatch.ts'
export { causeOf, contain, logWarning, textOfError, UserError } from './errors.ts'
export { type FileState, readText, stampOf, watchFile, watchPath, withLock, writeAtomic } from './files.ts'
export {
  assemblePrompt,
  isPersonaSection,
  reassembleWhen,
  rewritePrompt,
  setPersona,
  suppressContexts,
} from './host/prompt.ts'
export { checkHost, type HostCheck } from './host/check.ts'
export { hostHas } from './host/features.ts'
export { readLogLines } from './host/old-logs.ts'
export { dataPath, dshHome } from './host/paths.ts'
export { type FinishedCommand, projectSession } from './host/projection.ts'
export { type PresetInfo, type Presets, whenPresetsReady } from './host/presets/registry.ts'
export { personaOf } from './host/presets/persona.ts'
export { serveRpc } from './host/rpc.ts'
export {
  isForked,
  isInHistory,
  isSubagent,
  lastPrefixMentions,
  lastSentTools,
  parentOf,
  presetOf,
  taskContentOf,
  workingDirectoryOf,
  workspaceOf,
  writeRootOf,
} from './host/session.ts'
export { sessionById } from './host/stored-session.ts'
export { type Catalog, maskTools, openToolRegistry } from './host/tools.ts'
export { isToolLoader, isUnderAutoReview } from './host/tool-listing.ts'
export {
  expectedInstructions,
  type Instructions,
  sentInstructions,
  systemTextsOf,
  wholeSystemText,
} from './host/history.ts'
export { type ModelUpdates, replaceCalls, watchModel } from './host/model.ts'
export { callTool } from './host/call-tool.ts'
export { askingAgent, invokedInstructions, invokesSkill, listSkills, skillGestures } from './host/skills.ts'
export { credentialsFile, hasWebUi, topSessionOf } from './host/surroundings.ts'
export type * from './host/types.ts'
export { messages as sharedMessages } from './locales/index.ts'
export { resolveVariables, setText } from './literal.ts'
export { didYouMean, nearest } from './nearest.ts'
export { rememberFor, rememberLast, rememberRecent } from './memo.ts'
export { noteTopics } from './note-source.ts'
export { appendNote, type Note, openNotes, textOf } from './notes.ts'
export { serveSettingsForm } from './settings-form/serve.ts'
export { loadYaml } from './yaml.ts'
export { type ByTokenKind, costOf, DEEPSEEK_PRICES, PRICES_DATE } from './prices.ts'
export { listRows, parseComposition, type PresetRecipe, setRowEnabled } from './preset-rows.ts'
export { type Block, inLocale, joinText, muted, type Report, type Text, warning } from './report.ts'
export { covers, EVERYONE, parseScope, Scope } from './scope.ts'
export { openStore, type Store } from './store.ts'
export { estimateTokens } from './tokens.ts'
export type * from './services.ts'
export { confineToSession, type SandboxMode, sandboxModeOf } from './host/sandbox.ts'
export { ancestry, isWithin, locate, realPath } from './paths.ts'
export { isRecord } from './record.ts'
