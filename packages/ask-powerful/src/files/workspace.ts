import type {} from '@deepseek-ai/dsh-fs'
import {
  type Agent,
  type Context,
  credentialsFile,
  t,
  UserError,
  workingDirectoryOf,
  workspaceOf,
} from '@dsh-lean/core/internal'
import { isCredentialPath } from './credentials.ts'
import { readCommitted } from './git.ts'
import { CREDENTIALS, MISSING, NOT_REGULAR, OUTSIDE, Withheld } from './refusals.ts'
import { shortcutTo } from './shortcut.ts'
import type { Stream } from './window.ts'

/** A file that may be sent. */
export interface WorkspaceFile {
  /** From the workspace's root, with `/`, symlinks resolved. */
  path: string
  /** Its text from well before `line`. */
  stream(line: number): Promise<Stream>
  /** Its text in the last commit, or `undefined` if it has none. */
  committed(maxBytes: number): Promise<string | undefined>
}

export interface Workspace {
  /** Throws the reason unless `path` is a regular file inside the workspace that is not for credentials. */
  open(path: string): Promise<WorkspaceFile>
}

/** Reads through the host's file system, which may be a remote one and does not itself confine reads. */
export function openWorkspace(ctx: Context, agent: Agent, signal: AbortSignal): Workspace {
  return {
    async open(path) {
      const fs = ctx.get('fs')
      if (!fs) throw new Withheld(t('this host has no file system', '此宿主没有文件系统'))
      const keys = credentialsFile(ctx)
      const [root, target, keysTarget] = await Promise.all([
        fs.resolve(workspaceOf(agent), { signal }),
        fs.resolve(path, { cwd: workingDirectoryOf(ctx, agent), signal }),
        keys === undefined ? undefined : fs.resolve(keys, { signal }),
      ])
      if (!fs.contains(root, target)) throw new Withheld(OUTSIDE)
      const realPath = fs.processPath(target)
      if ([path, realPath].some(isCredentialPath) || target.targetKey === keysTarget?.targetKey) {
        throw new Withheld(CREDENTIALS)
      }
      const info = await fs.stat(target, signal)
      if (info?.type !== 'file') throw new UserError(info ? NOT_REGULAR : MISSING)

      const relative = decodeURIComponent(fs.fileUrl(target).slice(fs.fileUrl(root).length)).replace(/^\//, '')
      if (/\p{Cc}/u.test(relative)) throw new UserError(t('a control character in its name', '文件名含控制字符'))
      const name = relative.slice(relative.lastIndexOf('/') + 1)
      return {
        path: relative,
        async stream(line) {
          const shortcut = await shortcutTo(line, { path: realPath, size: info.size }, signal)
          return shortcut ?? { skipped: 0, chunks: await fs.streamText(target, signal) }
        },
        committed: (maxBytes) =>
          readCommitted(ctx, { folder: realPath.slice(0, -name.length), name, maxBytes, signal }),
      }
    },
  }
}
