import { homedir } from 'node:os'
import { isWithin, realPath } from '@dsh-lean/core/internal'

const inEtc = (names: string) => names.split(' ').map((name) => `/etc/${name}`)

/** What any program needs in order to start, tell the time, look up a name and check a certificate. Not all of /etc. */
export const SYSTEM_PATHS: string[] = [
  ...'/usr /bin /sbin /lib /lib32 /lib64 /nix/store /home/linuxbrew/.linuxbrew /opt/homebrew'.split(' '),
  ...inEtc('ld.so.cache alternatives passwd group nsswitch.conf hosts host.conf gai.conf services protocols'),
  ...inEtc('resolv.conf localtime timezone'),
  ...inEtc('ssl/certs ssl/cert.pem ssl/openssl.cnf ca-certificates pki/ca-trust pki/tls/certs crypto-policies'),
  ...(process.platform === 'darwin'
    ? [
        ...'/System /Library/Apple /Library/Developer /Library/Frameworks /Applications/Xcode.app /dev'.split(' '),
        ...'db/timezone db/dyld select run/resolv.conf'.split(' ').map((name) => `/private/var/${name}`),
      ]
    : []),
]

/** The working directory and the user's home, where they lie in a system folder as /usr/src/app does, and are not granted. */
export function personalFolders(cwd: string, granted: readonly string[]): string[] {
  const isIn = (folders: readonly string[], path: string) => folders.some((folder) => isWithin(folder, path))
  return [...new Set([cwd, realPath(homedir())])].filter(
    (folder) => isIn(SYSTEM_PATHS, folder) && !isIn(granted, folder),
  )
}
