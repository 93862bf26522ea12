const inEtc = (names: string) => names.split(' ').map((name) => `/etc/${name}`)

/** Often links into folders that stay hidden. */
export const LINKED_SETTINGS: string[] = inEtc('resolv.conf localtime')

/** What any program needs in order to start, tell the time, look up a name and check a certificate. Not all of /etc. */
export const SYSTEM_PATHS: string[] = [
  ...'/usr /bin /sbin /lib /lib32 /lib64 /nix/store /home/linuxbrew/.linuxbrew /opt/homebrew'.split(' '),
  ...inEtc('ld.so.cache alternatives passwd group nsswitch.conf hosts host.conf gai.conf services protocols timezone'),
  ...inEtc('ssl/certs ssl/cert.pem ssl/openssl.cnf ca-certificates pki/ca-trust pki/tls/certs crypto-policies'),
  ...(process.platform === 'darwin'
    ? [
        ...'/System /Library/Apple /Library/Developer /Library/Frameworks /Applications/Xcode.app /dev'.split(' '),
        ...'db/timezone db/dyld select run/resolv.conf'.split(' ').map((name) => `/private/var/${name}`),
        ...LINKED_SETTINGS,
      ]
    : []),
]
