import { causeOf, t, type Text, UserError } from '@dsh-lean/core/internal'

/** A file that is kept back on purpose. No correction of the call would bring it in. */
export class Withheld extends UserError {}

export const OUTSIDE: Text = t('outside the workspace', '在工作区之外')
export const CREDENTIALS: Text = t('a credential file', '凭据文件')
export const MISSING: Text = t('no such file', '文件不存在')
export const NOT_REGULAR: Text = t('not a regular file', '不是普通文件')
export const NOT_TEXT: Text = t('binary, or text that is not UTF-8', '二进制文件，或不是 UTF-8 文本')

const BY_CODE = new Map<unknown, Text>([
  ['FS_NOT_FOUND', MISSING],
  ['FS_NOT_REGULAR_FILE', NOT_REGULAR],
  ['FS_NOT_TEXT', NOT_TEXT],
  ['ERR_ENCODING_INVALID_ENCODED_DATA', NOT_TEXT],
])

/** Why a file or its diff is left out. */
export function reasonOf(error: unknown): Text {
  if (error instanceof UserError) return error.text
  return BY_CODE.get((error as { code?: unknown }).code) ?? causeOf(error)
}
