// What people call things, then what tools call them.
const ENTRIES = `
pr prs mr: pull request; repo repos: repository; bug bugs ticket tickets: issue; db: database; js: javascript
folder folders dir: directory; doc docs: documentation document; config: configuration; env: environment; msg: message
info: information; pic picture photo png jpg jpeg: image; site website webpage: web page url; link: url; mail: email
internet online google: web search; visit browse go: navigate; remember recall memorize: memory; checklist: todo
make new: create; remove erase forget: delete; modify change: update edit; show view: get read; find lookup: search
stop terminate abort: kill cancel; run: execute; spawn launch: start; agent: subagent; terminal shell: bash command
mkdir: create directory; ls: list directory; mv rename: move; rm: delete; cp: copy; cat: read file; curl: fetch url
ci pipeline: workflow action; remind: schedule create reminder; minutes hours: seconds; whoami: authenticated user`

const SYNONYMS = new Map(
  ENTRIES.split(/[;\n]/).flatMap((entry) => {
    const [said = '', meant = ''] = entry.split(':')
    return (said.match(/\w+/g) ?? []).map((word) => [word, meant] as const)
  }),
)

/** What tools may call the thing that this English word names. */
export function synonymsOf(word: string): string {
  return SYNONYMS.get(word.toLowerCase()) ?? ''
}
