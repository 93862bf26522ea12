// The session log holds nothing of a prompt but its id. Cards, forks and the quota work from that.

/** When the prompt was made, in base 36, then a digest of the session that it belongs to. */
export const ID_PATTERN = '[0-9a-z]{9}-[0-9a-f]{8}'

const READY = new RegExp(String.raw`^Prompt ready: (?:.*[\\/])?(${ID_PATTERN})(?:\.md)? \(`)
const LISTED = new RegExp(String.raw`(${ID_PATTERN})(?:\.md)?$`, 'gm')

/** `where` is the prompt's id, or the path of its file. */
export function readyLine(where: string, chars: number): string {
  return `Prompt ready: ${where} (${chars} characters).`
}

/** The structured field of the tool's logged result. */
export type ResultMeta = { askPowerful: { version: 1; id: string } }

/** A command's reply has no structured field, and neither has a result that release 0.1.0 logged. Their text has the id. */
export function announcedId({ text, meta }: { text: string; meta?: unknown }): string | undefined {
  return (meta as Partial<ResultMeta> | null | undefined)?.askPowerful?.id ?? READY.exec(text)?.[1]
}

/** The ids that end the lines of a list. */
export function listedIds(text: string): string[] {
  return [...text.matchAll(LISTED)].flatMap((match) => match[1] ?? [])
}
