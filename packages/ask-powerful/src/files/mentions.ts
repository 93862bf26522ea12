import { MAX_NAMED_FILES } from '../config.ts'
import type { RawLine } from '../secrets/scan.ts'
import type { Span } from './excerpt.ts'

export interface FileRequest extends Span {
  path: string
  /** Set for an `@word` that may be a package or a decorator. If it is no file, nothing is said about it. */
  isGuess?: boolean
}

/** The host's picker writes `@path`, or `@"path"` where that has spaces. Chinese puts no space before the sign. */
const MENTION =
  /(?<![\w.@/:=+"'`-])@(?:"([^"]{1,300})"|([^\s"'`@:：,，。;；?？!！、（）<>]{1,300}))(?:(?:[:：]|#)L?(\d+)(?:[-–~]L?(\d+))?)?/g
const FILE_NAME =
  /\.(?:[cm]?[jt]sx?|vue|py|go|rs|java|kt|cs|php|rb|swift|[ch](?:pp)?|sh|ps1|sql|html|s?css|json|ya?ml|toml|xml|ini|conf|properties|env|tf|md|txt|log|csv|ipynb)$/i

/** The files that a typed task names as `@path`, `@path:10` or `@path:10-40`. */
export function mentionsIn(task: readonly RawLine[]): FileRequest[] {
  const requests = new Map<string, FileRequest>()
  for (const [index, { text, spots }] of task.entries()) {
    if (!text.includes('@')) continue
    for (const { 0: typed, 1: quoted, 2: bare = '', 3: from, 4: to, index: at } of text.matchAll(MENTION)) {
      if (requests.size === MAX_NAMED_FILES) break
      if (requests.has(typed)) continue
      const isSecret = spots.some(({ start, end, isDoubtful }) => !isDoubtful && start < at + typed.length && end > at)
      // Chinese goes on behind a file's name with no space, and a sentence may end there.
      const path = quoted ?? bare.replace(/(?<=\.\w{1,12})\p{sc=Han}[^/]*$|[.)\]]{1,3}$/u, '')
      // Below the first line stands what was pasted, where `@scope/name/index.js` is not meant as a file to attach.
      const isMeant = index === 0 && (quoted !== undefined || FILE_NAME.test(path))
      const span = from === undefined ? {} : { start: Number(from), end: Number(to ?? from) }
      requests.set(typed, { path: isSecret ? '' : path, ...span, isGuess: isSecret || !isMeant })
    }
  }
  return [...requests.values()].filter(({ path }) => path !== '')
}
