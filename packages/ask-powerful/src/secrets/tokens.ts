// Finds secrets by their own form. The prefixes are those that secretlint lacks; many are known from gitleaks' rules.
import { findAll, type Finding } from './finding.ts'
import { anyOf, capturesOf } from './patterns.ts'
import { isPasswordLike, isRandom, isStandIn } from './values.ts'

const PREFIXES: Record<string, RegExp> = {
  google: /AIza|GOCSPX-|ya29\.|1\/\/0|AAAA[\w-]{7}:APA91/,
  alibaba: /LTAI/,
  tencent: /AKID/,
  volcengine: /AKLT|AKTP/,
  baidu: /bce-v3\/ALTAK-|ALTAK/,
  jdcloud: /JDC_/,
  aws: /ABSK|bedrock-api-key-/,
  gitlab: /gl(?:dt|rt|ptt|cbt|ft|oas|soat|agent)-|GR1348941/,
  'api-key': anyOf(
    /(?:sk|ak|xai|pplx|nvapi|tvly|csk|fc|ms|key|pul|PMAK|NRAK|HRKU|xkeysib|xsmtpsib|pypi|sq0atp|sq0csp)-/,
    /(?:sk|rk|r8|re|pcsk|lsv2|jina|hf|gsk|pat|sbp|sb_secret|whsec|do[opr]_v1|sntry[su])_/,
    /(?:pscale|rubygems|nfp|rnd|fo1|fm2|pnu|sgp|phx|secret)_/,
    /ATATT3|ATBB|AKCp|EAA[A-Z]|dp\.[a-z]{2,5}\.|oy2|dt0c01\.|hv[sb]\.|sha256~|AGE-SECRET-KEY-/,
  ),
}
const PREFIXED = new RegExp(
  String.raw`(?<![A-Za-z\d_-])(?:${Object.values(PREFIXES)
    .map(({ source }) => `(${source})`)
    .join('|')})([\w-]{16,}(?:[./+][\w+-]{16,}){0,9}={0,2})`,
  'g',
)
const VENDORS = Object.keys(PREFIXES)

/** A slow pattern has a `clue`, which each of its matches holds and which is quick to look for. */
const SHAPES: [kind: string, pattern: RegExp, clue?: RegExp][] = [
  ['jwt', /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{2,}(?:\.[\w+/-]*){0,3}(?<!\.)/dg],
  [
    'azure',
    /(?<![\w~.-])[\w~.-]{3}\dQ~[\w~.-]{31,34}|(?<![\w+/])[\w+/]{32,52}(?:JQQJ99|AzCa|\+AS[bt]|ACDb)[\w+/]{5,30}={0,2}/dg,
    /Q~|JQQJ99|AzCa|\+AS[bt]|ACDb/,
  ],
  ['zhipu', /\b[\da-f]{32}\.[A-Za-z\d]{16}\b/dg, /[\da-f]\.[A-Za-z\d]/],
  // Most vendors now put a short word before a long random text.
  [
    'api-key',
    /(?<![\w./+-])(?!pk_|price_|cs_)[a-z]{2,10}(?:_[a-z]{2,8})?_(?=[a-z\d]{0,30}[A-Z])[A-Za-z\d]{32,}(?![\w/+-])/dg,
  ],
  // These vendors' keys are bare hex, so only a name close by tells them from a digest.
  [
    'api-key',
    /(?:\b(?:appid|login)["']? ?[=:] ?|(?:twilio|datadog|mailgun|algolia|cloudflare|newrelic|amap|weather).{0,40}?[=:(,] ?)["']?([\da-f]{32,40})\b/dgi,
  ],
  ['telegram', /(?<!\d)\d{8,10}:AA[\w-]{32,34}/dg],
  ['discord', /\b[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,38}/dg],
  [
    'api-key',
    /\b(?:SK[\da-f]{32}|SEC[\da-f]{64}|[\da-f]{32}-us\d\d?|pat\w{14}\.[\da-f]{64}|\w{14}\.atlasv1\.[\w-]{60,70})\b/dg,
    /SK[\da-f]{4}|SEC[\da-f]|-us\d|pat\w{14}\.|\.atlasv1/,
  ],
  [
    'webhook',
    /(?:\/api\/webhooks\/\d{1,24}|\/bot\/v2\/hook|\/IncomingWebhook|hooks\.slack\.com\/\w{1,12}\/\w{1,16}\/\w{1,16}|\.infura\.io\/v3|\.alchemy\.com\/v2)\/([\w-]{20,})/dg,
  ],
]
const PASSWORD_HASH = new RegExp(
  anyOf(
    /\$(?:2[abxy]\$\d\d|apr1|[156y]|argon2(?:id?|d)|scrypt|pbkdf2[\w-]{0,8})\$[\w./+=,$]{20,300}/,
    /\bpbkdf2_sha\d{1,3}\$\d{1,9}\$[\w./+=$]{20,300}/,
    /\{S?SHA\d{0,3}\}[\w+/=]{20,300}/,
  ),
  'dg',
)

export function findTokens(text: string): Finding[] {
  const prefixed = [...text.matchAll(PREFIXED)].flatMap((match): Finding[] => {
    const body = match.at(-1) ?? ''
    const isMadeUp =
      /(?=[A-Z]*\d)[A-Z\d]{20}/i.test(body.slice(0, 80)) ||
      isRandom(body.replace(/^(?:[a-z\d]{2,8}[_-]){1,2}(?=\w{16})/, ''), 16)
    if (!isMadeUp || isStandIn(body.slice(0, 24))) return []
    const vendor = /^sk-[\da-f]{32}$/.test(match[0]) ? 'deepseek' : VENDORS[match.slice(1).findIndex(Boolean)]
    return [{ kind: vendor ?? 'api-key', start: match.index, end: match.index + match[0].length }]
  })
  return [
    ...prefixed,
    ...SHAPES.filter(([, , clue]) => clue?.test(text) ?? true).flatMap(([kind, pattern]) =>
      findAll(text, pattern, kind, (value) => kind === 'jwt' || isRandom(value, 16)),
    ),
    ...findAll(text, PASSWORD_HASH, 'password-hash', () => true),
  ]
}

/** Nobody checks more than this by eye. */
const MAX_DOUBTFUL = 200
const LOOSE_VALUE = /(?<![\w+/.@#$!-])[\w+/@#$!-]{8,200}={0,2}(?![\w+/@#$!(-])/dg
const BESIDE_USER = /(?:\b(?:admin|root|sa|user(?:name)?|log ?in|account)\b|账号|用户).*$/i
const PUBLIC_DIGEST = /sha\d|md5|hash|digest|commit|checksum|integrity|etag|rev|uuid|id\b|base64,|ssh-|https?:\S*$/i

/** Text that looks like a key or a strong password. It is doubtful, unless it is a password beside a user's name. */
export function findUnlabelled(text: string): Finding[] {
  const findings: Finding[] = []
  for (const { value, start, end } of capturesOf(text, LOOSE_VALUE)) {
    if (findings.length === MAX_DOUBTFUL) break
    if (!/\d/.test(value)) continue
    const isMixed = /[a-z]/.test(value) && /[A-Z]/.test(value)
    const isQuoted = /["']/.test(text.charAt(end))
    const isKey =
      (isMixed || (isQuoted && /^[\da-f]{32,}$/.test(value))) &&
      isRandom(value, 20) &&
      !isStandIn(value) &&
      !/defghij/i.test(value)
    if (!isKey && !(isMixed && /\w[!@#$]/.test(value) && isPasswordLike(value))) continue
    const lead = text.slice(Math.max(0, start - 60), start)
    // A whole line of base64 is part of a certificate or of some other block of data.
    if (value.length > 59 && /^\s*$/.test(lead.slice(-1)) && text[end] === '\n' && /(?:^|\n)\s*$/.test(lead)) continue
    if (!PUBLIC_DIGEST.test(lead.slice(lead.lastIndexOf('\n') + 1)) && !/^sha\d/.test(value)) {
      const isBesideUser = !isKey && BESIDE_USER.test(lead)
      findings.push({ kind: isKey ? 'key' : 'password', start, end, isDoubtful: !isBesideUser })
    }
  }
  return findings
}
