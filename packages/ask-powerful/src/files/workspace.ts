import { posix } from 'node:path'
import type { FileSystem, FsTarget } from '@deepseek-ai/dsh-fs'
import {
  type Agent,
  type Context,
  credentialsFile,
  hostHas,
  UserError,
  workingDirectoryOf,
  workspaceOf,
} from '@dsh-lean/core/internal'
import { messages } from '../locales/index.ts'
import { localReader, type ReadBytes } from './bytes.ts'
import { isCredentialPath } from './credentials.ts'
import { inEachWorktree, readCommitted } from './git.ts'

/** The newest types on npm lack this. */
interface ByteRanges {
  readByteRange(target: FsTarget, range: { offset: number; length: number }, signal: AbortSignal): Promise<Uint8Array>
}

/** A file that may be sent. */
export interface WorkspaceFile {
  /** From the workspace's root, with `/`, symlinks resolved. */
  path: string
  read: ReadBytes
  /** Its bytes in the last commit, or `undefined` if it has none. */
  committed(maxBytes: number): Promise<Uint8Array | undefined>
}

export interface Workspace {
  /** Throws the reason unless `path` is a regular file inside the workspace that is not for credentials. */
  open(path: string): Promise<WorkspaceFile>
}

/** Reads through the host's file system, which may be a remote one and does not itself confine reads. */
export function openWorkspace(ctx: Context, agent: Agent, signal: AbortSignal): Workspace {
  let projectRoot: Promise<FsTarget> | undefined

  /** The workspace, or its place in another worktree of the same repository while the session works there. */
  async function findRoot(fs: FileSystem, workspace: FsTarget): Promise<FsTarget> {
    const here = await fs.resolve(workingDirectoryOf(ctx, agent), { signal })
    if (fs.contains(workspace, here)) return workspace
    const folders = await inEachWorktree(ctx, { folder: fs.processPath(workspace), signal }).catch(() => [])
    const roots = await Promise.all(folders.map((folder) => fs.resolve(folder, { signal })))
    return roots.find((root) => fs.contains(root, here)) ?? workspace
  }

  return {
    async open(path) {
      const fs = ctx.get('fs')
      if (!fs || !hostHas(ctx, 'files', 'fileBytes')) throw new UserError(messages.noFileSystem)
      const keys = credentialsFile(ctx)
      const [workspace, target, keysTarget] = await Promise.all([
        fs.resolve(workspaceOf(agent), { signal }),
        fs.resolve(path, { cwd: workingDirectoryOf(ctx, agent), signal }),
        keys === undefined ? undefined : fs.resolve(keys, { signal }),
      ])
      const root = await (projectRoot ??= findRoot(fs, workspace))
      if (!fs.contains(root, target) && !fs.contains(workspace, target)) throw new UserError(messages.outside)
      const realPath = fs.processPath(target)
      if ([path, realPath].some(isCredentialPath) || target.targetKey === keysTarget?.targetKey) {
        throw new UserError(messages.credentials)
      }
      const info = await fs.stat(target, signal)
      if (info?.type !== 'file') throw new UserError(info ? messages.notRegular : messages.missing)

      const relative = decodeURIComponent(posix.relative(`/${fs.fileUrl(root)}`, `/${fs.fileUrl(target)}`))
      if (/\p{Cc}/u.test(relative)) throw new UserError(messages.controlInName)
      const name = relative.slice(relative.lastIndexOf('/') + 1)
      const readByHost: ReadBytes = (offset, length) =>
        (fs as FileSystem & ByteRanges).readByteRange(target, { offset, length }, signal)
      return {
        path: relative,
        read: (await localReader(realPath, info.size ?? 0, signal)) ?? readByHost,
        committed: (maxBytes) =>
          readCommitted(ctx, name, { folder: realPath.slice(0, -name.length), maxBytes, signal }),
      }
    },
  }
}
