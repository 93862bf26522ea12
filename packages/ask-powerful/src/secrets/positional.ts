// Finds secrets that have no label, by their place in an address, a command or a table.
import { findAll, type Finding } from './finding.ts'
import { judge, labelOf } from './labels.ts'
import { bareAt, quotedAt } from './literals.ts'
import { anyOf, matchAt } from './patterns.ts'
import { isLiteral, isRandom } from './values.ts'

export function findPositional(text: string): Finding[] {
  return [inAddresses, inCommands, inTables].flatMap((find) => find(text))
}

/** The password runs to the last `@` before the host, and so may hold one itself. */
const URL_PASSWORD =
  /:\\?\/\\?\/[^\s:/"'`]{0,100}:(?!\d{1,5}[/?,])((?:(?!:\/\/)[^\s"'`<>]){1,300}?)@(?=[^@\s/?,"'`]{0,300}(?:[/?,\s"'`]|$))/dg
const URL_TOKEN = /:\/\/([\w-]{16,200})(?::(?:x-oauth-basic)?)?@/dg
/** Go's `user:password@tcp(host)`, and the same with a bare host and port. */
const DSN_PASSWORD =
  /(?<![\w:/.-])[\w.-]{1,60}:(?!\/\/)([^\s"'`:]{3,100})@(?:tcp\(|unix\(|\(|\/\w|[\w.-]{1,100}:\d{2,5}\b)/dg
const ORACLE_PASSWORD =
  /(?:jdbc:oracle:\w{1,8}:|\b(?:sqlplus|expdp|impdp|sqlldr|rman target) (?:-\w )?|\bconn(?:ect)?[ (]["']?)\w{1,40}\/"?([^\s"'@/]{1,100})"?(?:@| as )/dgi
/** `user:password` at the end of a line of `.pgpass`, or on its way into base64. */
const PAIR = new RegExp(
  anyOf(
    /^[\w.*-]{1,100}:\d{2,5}:[\w*-]{1,60}:[\w-]{1,60}:(\S+)$/,
    /(?:btoa|[eE]ncode\w{0,12}|Buffer\.from)\(b?["'][\w.@-]{1,60}:([^\s"'/]{3,100})["']/,
  ),
  'dgm',
)
const BEARER = /\b(?:Bearer|Basic) ([\w.~+/-]{12,}=*)/dg

function inAddresses(text: string): Finding[] {
  const beforeHost = text.includes('@') ? [URL_PASSWORD, DSN_PASSWORD] : []
  return [
    ...[...beforeHost, ORACLE_PASSWORD, PAIR].flatMap((pattern) => findAll(text, pattern, 'password', isLiteral)),
    ...[URL_TOKEN, BEARER].flatMap((pattern) =>
      findAll(text, pattern, 'token', (value) => isRandom(value, 12) && isLiteral(value)),
    ),
  ]
}

/** Programs, and what comes before the password among their arguments. */
const PASSWORD_ARGUMENTS: [programs: string, lead: RegExp][] = [
  ['mysql[a-z]*|mariadb[a-z-]*|7za?|unrar|rar', / -p(?=\S)/],
  [
    'sshpass|mongo[a-z]*|(?:docker|podman|helm registry|oc|az|cf|skopeo|nerdctl) login|cqlsh|cypher-shell|beeline|useradd|psexec|PsExec',
    / -p */,
  ],
  ['sqlcmd|bcp|isql|osql|zip|unzip|mosquitto_[ps]ub|ipmitool', / -P */],
  ['(?:redis|valkey|keydb)-cli', / -a +/],
  ['ldap[a-z]+', / -w */],
  ['ssh-keygen', / -[NP] /],
  ['openssl', / -k | (?:-pass\w* )["']?pass:/],
  ['curl|wget|etcdctl|https?|lftp', / (?:-u|-U|-a|--user|--proxy-user|--auth)[ =]*["']?[^\s:,"']*[:,](?!\/\/)/],
  ['smbclient|rpcclient', / -U ?["']?[^\s%]+%/],
  ['htpasswd', / -\w*b\w* (?:-\w+ )*(?:\S*[./]\S* )?\S+ /],
  ['rabbitmqctl (?:add_user|change_password)|net user|wpa_passphrase', /^ \S+ /],
  ['mc alias set', /^(?: \S+){3} /],
  ['ConvertTo-SecureString', /^ (?:-String )?/],
  ['w?[xl]?freerdp3?', / \/p:/],
  ['gh secret set', / (?:-b|--body) /],
  ['vault login', /^ (?!-)/],
  ['AUTH', /^ (?=\S*[a-z])(?=\S*\d\S*$)/],
]
const PROGRAM = new RegExp(
  String.raw`\b(?:${PASSWORD_ARGUMENTS.map(([programs]) => `(${programs})`).join('|')})(?:\.exe)?(?= |["'],)`,
  'g',
)
/** Up to the next command. Lines that end in a backslash go on. */
const ARGUMENTS = /(?:\\\n|[^\n|]){0,600}/y
const PIPED =
  /\becho (?:-n )?["']?(?:\w{1,40}:)?([^\s"'|]{3,200})["']? ?\| ?(?:sudo -S|(?:sudo )?chpasswd|passwd|[^\n|]{0,100}--password-stdin)/dg

const IN_SQL =
  /\b(?:identified|IDENTIFIED) (?:(?:with|WITH) '?\w{1,40}'? )?(?:by|BY) (?:\\?'([^'\\\n]{1,200})|"([^"\\\n]{1,200})"|([a-zA-Z_]{0,40}\d[\w#$]{0,40}))/dg
const COMPARED = /["']([^\s"']{3,100})["'](?:\.equals\(| ===? )[\w.$]{0,40}(?:[pP]assword|[pP]wd)(?:\(\))?[):]/dg

function inCommands(text: string): Finding[] {
  const findings = [PIPED, IN_SQL, COMPARED].flatMap((pattern) => findAll(text, pattern, 'password', isLiteral))
  const programs = [...text.matchAll(PROGRAM)]
  for (const [index, program] of programs.entries()) {
    const from = program.index + program[0].length
    const lead = PASSWORD_ARGUMENTS[program.findLastIndex(Boolean) - 1]?.[1]
    // A database may be called "mysql" too, so arguments run on past a few names of programs.
    const rest = matchAt(ARGUMENTS, text.slice(from, programs[index + 3]?.index), 0)?.[0] ?? ''
    // The words of `["mysql", "-p…"]` are read as if they stood apart.
    const words = (rest.split(/ && |; /, 1)[0] ?? '').replace(/["'], ?["']/g, (gap) => ' '.repeat(gap.length))
    const found = lead?.exec(words)
    if (!found) continue
    const start = from + found.index + found[0].length
    const isInQuotes = /["']/.test(found[0]) || /\w["']/y.test(text.slice(start, start + 2))
    const literal = (isInQuotes ? undefined : quotedAt(text, start)) ?? bareAt(text, start, 'word')
    if (literal && isLiteral(literal.value) && !/^[-\s]/.test(literal.value)) {
      findings.push({ kind: 'password', start: literal.start, end: literal.end })
    }
  }
  return findings
}

/** The heading of a CSV or Markdown table, or the columns of an SQL insert. */
const HEADING = /^[\w "|,;\t-]{8,400}$|\(([\w\s`",]{8,400})\)\s{0,9}VALUES/gim
const CELL = / {0,60}(?:'([^'\n]*)'|"([^"\n]*)"|`([^`\n]*)`|([^,;|\t\n]*)) {0,60}[,;|\t]?/dy

function inTables(text: string): Finding[] {
  const findings: Finding[] = []
  const headings = new RegExp(HEADING)
  for (let heading = headings.exec(text); heading; heading = headings.exec(text)) {
    if (!/pass|pwd|secret|token|key/i.test(heading[0])) continue
    const names = (heading[1] ?? heading[0]).split(/[,;|\t]/).map((name) => name.trim())
    const isTable = names.length > 1 && (heading[1] !== undefined || !/^\s|[,;]$|[,;] |^\w+ \w+,/.test(heading[0]))
    const labels = names.map(labelOf)
    if (!isTable || !labels.some((label) => label?.takes === 'literal')) continue
    const rowStart = heading[1] === undefined ? /\n(?=[^\n]*[,;|\t])/y : /\)?,?\s{0,60}\(/y
    for (let at = headings.lastIndex; matchAt(rowStart, text, at); headings.lastIndex = at) {
      at = rowStart.lastIndex
      for (const label of labels) {
        const [start = at, end = at] = matchAt(CELL, text, at)?.indices?.findLast(Boolean) ?? []
        const isQuoted = /["'`]/.test(text.charAt(end))
        const value = text.slice(start, end).trimEnd()
        if (label && (isQuoted || heading[1] === undefined) && judge(value, label) === 'secret') {
          findings.push({ kind: label.kind, start, end: start + value.length })
        }
        at = CELL.lastIndex
        if (text[at] === '\n' && heading[1] === undefined) break
      }
    }
  }
  return findings
}
