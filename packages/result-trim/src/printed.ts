// Tells what kind of text a call prints. `edit` must match a file exactly, so a call counts as printing a file unless
// it is known to print something else. This decides only how much is saved, never what may run.

/**
 * - `report`: a program's own account, such as a test run's.
 * - `data`: an answer from a service.
 * - `paths`: a list of files.
 * - `matches`: a file's lines, each after its path and number.
 * - `content`: anything else.
 */
export type Printed = 'report' | 'data' | 'paths' | 'matches' | 'content'

const TASK = String.raw`(?:test|build|lint|check|typecheck|install|ci|vet|clippy|compile)\b`
const RUNNER = 'npm|pnpm|yarn|bun|deno|go|cargo|make|mise|just|mvn|gradle|gradlew|dotnet|pip3?|uv|poetry'
const CHECKER = 'pytest|vitest|jest|mocha|rspec|tsc|eslint|oxlint|ruff|mypy|golangci-lint|gcc|clang|rustc|javac'

const PROGRAMS: [RegExp, Printed | 'nothing'][] = [
  [/^(?:cd|true|sleep)(?: |$)/, 'nothing'],
  [new RegExp(`^(?:\\./)?(?:${RUNNER}) (?:run )?${TASK}`), 'report'],
  [new RegExp(`^(?:(?:npx|pnpm|pnpm exec|uv run|python3? -m) )?(?:${CHECKER})(?: |$)`), 'report'],
  [/^(?:echo|printf|docker (?:build|pull)|git (?:status|clone|fetch|pull|push))(?: |$)/, 'report'],
  [/^(?:gh (?:api|pr|issue|run)|kubectl get|docker inspect|npm (?:view|ls)|curl) /, 'data'],
  [/^(?:find|fd|ls)(?: |$)/, 'paths'],
  [/^(?:git )?(?:grep|rg) (?:.* )?(?:-[a-zA-Z]*n[a-zA-Z]*|--line-number)(?: |$)/, 'matches'],
]

/** Stages that pass on some lines of their input, and name no file. */
const FILTER = /^(?:(?:head|tail|sort|uniq)(?: -\S+| \d+)*|(?:grep|jq)(?: -\S+| \d+)* \S+)$/
/** Ways to bring a file, or a program that was not looked at, into a command that is otherwise known. */
const MAY_PRINT_FILE = /\$\(|`|<|\s-(?:exec|x|X)|\bdiff\b|--patch|\braw\b|contents\/|file:|\.json\b/
/** An escape that a command prints itself, perhaps from a variable, is what the model asked to see. */
// oxlint-disable-next-line no-control-regex
const MAY_PRINT_ESCAPE = /\b(?:echo|printf)\b[^]*(?:\\[^nt"]|[\x1b\r]|\$[{a-z_])/i

/** What a shell command prints, and whether it prints its paths from another folder than `folder`. */
export function printedByCommand(command: string, folder: string): { printed: Printed; moves: boolean } {
  // Quoted text may hold `|` and `;`. It is no program, so a placeholder stands in for it.
  const bare = command
    .replace(/'[^']*'|"[^"\\]*(?:\\.[^"\\]*)*"/g, 'Q')
    .replace(/\s[12]?>\s*(?:&[12]|\/dev\/null)/g, '')
  const pipelines = bare.split(/&&|\|\||[;&\n]/).flatMap((pipeline) => pipeline.trim() || [])
  const moves = pipelines.some((pipeline) => /^cd\b/.test(pipeline) && pipeline !== `cd ${folder}`)
  const [kind = 'content', ...others] = new Set(pipelines.map(printedByPipeline).filter((one) => one !== 'nothing'))
  const isExact = others.length > 0 || MAY_PRINT_FILE.test(command) || MAY_PRINT_ESCAPE.test(command)
  return { printed: isExact ? 'content' : kind, moves }
}

function printedByPipeline(pipeline: string): Printed | 'nothing' {
  const [first = '', ...rest] = pipeline.split('|').map((stage) => stage.trim())
  const program = first.replace(/^(?:\w+=\S* +)+/, '')
  if (!rest.every((stage) => FILTER.test(stage))) return 'content'
  return PROGRAMS.find(([pattern]) => pattern.test(program))?.[1] ?? 'content'
}

const FILE_TOOL = /file|fs|read|content|blob|source|document|exec|run|command|shell|terminal|eval/i
const FILE_ARGUMENT = /path|file|uri|url|command|cmd|script|code/i

/** An MCP tool may return a file if its name, its server's name or its arguments speak of files or commands. */
export function printedByMcpTool(name: string, args: object): Printed {
  return FILE_TOOL.test(name) || Object.keys(args).some((key) => FILE_ARGUMENT.test(key)) ? 'content' : 'data'
}
