/** Stands where code was, so that the words around it do not join. */
const GAP = '\n\uFFFC\n'
const MAX_CHARS = 20_000

const FENCE = /^[ \t>]*(`{3,}(?!.*`)|~{3,})(.*)/
const INLINE_CODE = /(?<!`)(`{1,3})(?!`)([^\n]{1,2000}?)(?<!`)\1(?!`)/g

/** A message without its fenced code. Of a very long one, its start and its end, where the request is. */
export function withoutFences(message: string): string {
  const kept: string[] = []
  let fence: string | undefined
  for (const line of message.split('\n')) {
    const [, mark, rest] = FENCE.exec(line.slice(0, 200)) ?? []
    if (fence === undefined) {
      fence = mark
      kept.push(mark ? GAP : line)
    } else if (mark?.startsWith(fence) && !rest?.trim()) fence = undefined
  }
  const text = kept.join('\n')
  if (text.length <= MAX_CHARS) return text
  // Half a word must not pass for a whole one.
  const [start, end] = [text.slice(0, MAX_CHARS / 2), text.slice(-MAX_CHARS / 2)]
  return start.slice(0, -64) + start.slice(-64).replace(/\w+$/, '') + GAP + end.replace(/^\w+/, '')
}

export function withoutInlineCode(text: string): string {
  return text.replace(INLINE_CODE, GAP)
}

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]`
const TOKEN = new RegExp(String.raw`[[\p{L}\p{N}\p{M}_]--${UNSPACED}]+|\S`, 'gv')

/** Words, and single characters of everything else. So `git` is not in `digit`, and 日报 is in 写日报吧. */
export function tokenize(text: string): string[] {
  return text.normalize('NFKC').toLowerCase().replaceAll('’', "'").match(TOKEN) ?? []
}
