// Finds private keys in the encodings that people commit, and the values of Kubernetes Secrets.
import { findAll, type Finding } from './finding.ts'
import { capturesOf, matchAt } from './patterns.ts'
import { isLiteral } from './values.ts'

export const KEY_HEADER = '-{4,5} ?BEGIN (?:[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?|OpenVPN Static key V1) ?-{4,5}'

/** A key in PEM or PuTTY form, whose header may have fields such as `DEK-Info` behind it. */
const KEY_START = new RegExp(
  String.raw`(?:${KEY_HEADER}|Private-Lines: \d+)(?:(?!----|Private-L)[^]){0,400}?(?=[A-Za-z\d+/]{32})(?<!DEK-Info.{0,60})(?<!\\)`,
  'g',
)
/** Between two lines of a key stand line ends, escaped ones, and the quotes or comment signs of the file around it. */
const GAP = String.raw`(?:\\{1,2}[nr]|[\s"'\x60,.#*;>|\\]|\+(?=\s)|\/\/(?=\s)){1,120}`
const NEXT_LINE = new RegExp(String.raw`(?:${GAP})?[A-Za-z\d+/]{32,}={0,2}`, 'y')
const LAST_LINE = new RegExp(
  String.raw`${GAP}(?:[A-Za-z\d+/=]{1,32}(?:${GAP}=[\w+/]{4})?(?=(?:${GAP})?-{4,5} ?END)|(?:[A-Za-z\d+/]{4}){0,7}(?:[A-Za-z\d+/]{4}(?=["']|$)|[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)(?![\w=]))`,
  'my',
)

/** Where base64 that starts at `start` ends, however it is wrapped. */
function endOfBase64(text: string, start: number): number {
  let end = start
  while (matchAt(NEXT_LINE, text, end)) {
    end = NEXT_LINE.lastIndex
    if (text[end - 1] === '=') return end
  }
  const isWrapped =
    /[^\w+/]/.test(text.slice(start, Math.min(end, start + 200))) || text.slice(end, end + 160).includes('----')
  return isWrapped && matchAt(LAST_LINE, text, end) ? LAST_LINE.lastIndex : end
}

/** A DER sequence that opens with the version 0 or 1, an encrypted or PKCS #12 one, or OpenSSH's own format. */
const KEY_BYTES =
  /^30(?:82....|81..|[2-7].)(?:02010[013](?:02|04|30)|30..06092a864886f70d01050d)|^6f70656e7373682d6b65792d7631/
const BARE_KEY = /(?:(?<![A-Za-z\d+/])|(?<=\\n))(?:M[A-I]|b3Bl|30[2-8]|LS0tLS1CRUdJTi)[A-Za-z\d+/]{44}/g

function isKeyOpening(opening: string): boolean {
  const bytes = Buffer.from(opening, 'base64')
  return KEY_BYTES.test(opening) || KEY_BYTES.test(bytes.toString('hex')) || bytes.includes('PRIVATE KEY')
}

/** The private numbers of a key in JWK or .NET's XML form. */
const KEY_NUMBER =
  /(?:\b(?:d|p|q|dp|dq|qi|k)\\?["']?: ?\\?["']|<(?:D|P|Q|DP|DQ|InverseQ)>)([\w+/-]{22,}={0,2})(?=[\\"'<])/dg

export function findKeys(text: string): Finding[] {
  const findings = /kty|KeyValue>/.test(text) ? findAll(text, KEY_NUMBER, 'private-key', () => true) : []
  for (const pattern of [new RegExp(KEY_START), new RegExp(BARE_KEY)]) {
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const isBare = pattern.source === BARE_KEY.source
      if (isBare && !isKeyOpening(match[0])) continue
      const start = isBare ? match.index : pattern.lastIndex
      pattern.lastIndex = endOfBase64(text, start)
      findings.push({ kind: 'private-key', start, end: pattern.lastIndex })
    }
  }
  return [...findings, ...inKubernetesSecrets(text)]
}

const SECRET_KIND = /\bkind"?: ?["']?Secret\b/
const DATA = /^( *)(?:data|stringData): *\n((?:\1 .*(?:\n|$)|\n){1,5000})|"(?:data|stringData)": ?\{([^{}]*)\}/dgm
const YAML_ENTRY = /^ +["']?[\w.-]+["']?: +(?:"(.+)"|'(.+)'|[|>]-?\n +([\w+/=]+)$|([^\s"'|>#]\S*))/dgm
const JSON_ENTRY = /": ?"((?:[^"\\\n]|\\.){1,9000})"/dg

/** Every value of a Secret is one, whatever its name. */
function inKubernetesSecrets(text: string): Finding[] {
  if (!SECRET_KIND.test(text)) return []
  const findings: Finding[] = []
  let offset = 0
  for (const document of text.split(/(?=^---|^- apiVersion)/m)) {
    for (const data of SECRET_KIND.test(document) ? capturesOf(document, DATA) : []) {
      const entries = document[data.start - 1] === '{' ? JSON_ENTRY : YAML_ENTRY
      for (const { value, start, end } of capturesOf(data.value, entries)) {
        const base = offset + data.start
        if (isLiteral(value)) findings.push({ kind: 'kubernetes-secret', start: base + start, end: base + end })
      }
    }
    offset += document.length
  }
  return findings
}
