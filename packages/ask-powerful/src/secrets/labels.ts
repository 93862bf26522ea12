// What a name says about the value that it is given.
import { anyOf } from './patterns.ts'
import { isNoise, isPasswordLike, isRandom, isStandIn, setOf, wordsOf } from './values.ts'

export interface Label {
  kind: string
  words: string[]
  /** How a value must look to be a secret: like any literal, like a password, or like a machine's random text. */
  takes: 'literal' | 'password-like' | 'random'
}

/** Every label holds one of these. */
export const LABEL_STEM: RegExp =
  /pass|pw|psw|psk|secret|token|key|auth|cred|salt|pepper|sig|sess|cookie|bearer|jwt|pin|pat|[as]k\b|sid|seed|mnemonic|licen|hmac|community|(?:密[码碼钥鑰]|秘钥|私钥|口令|令牌|授权码)(?=.{0,6}[!-~])/gi

const PASSWORD = anyOf(
  /(?:passw(?:or)?d|passwort|passphrase|passcode|authtok|pwd|pswd?)s?$/,
  /^(?:pw|psk|mnemonic|masterauth)$/,
  /^(?:db|root|bind|admin|user|ssh|ftp|smtp|mail|redis|mysql|pg|store|key|require|wifi|proxy)p(?:ass|w)$/,
)
const KEY_OWNERS = setOf(`
  api access secret private priv app application auth encryption encrypt decryption crypto cipher signing sign master account
  license licence subscription client service admin shared preshared hmac jwt aes des rsa webhook deploy write server mch
  pay security consumer developer role unseal validation`)
const TOKEN_OWNERS = setOf(
  'api access auth refresh bearer bot secret private personal oauth admin app security vault deploy',
)

/** Words at the end of a name that change nothing about its value. */
const FILLERS = setOf(`
  prod production dev development staging test local live default old new value val str string text plain plaintext raw
  base b hex bytes encoded data v confirm confirmation again`)

/** A name that ends in one of these is about a secret, and does not hold it. */
const ABOUT = setOf(`
  file path dir url uri endpoint name names id ids field param parameter attribute attr header prefix suffix type kind format
  length len size min max count limit ttl expiry expires expiration timeout lifetime age time at days policy pattern regex
  label title message msg error hint placeholder prompt description help env var ref arn version algorithm alg method mode
  encoder encoding encryption hasher hashers provider class table column route page view template enabled required chars
  characters alphabet reset index location source command scheme strategy fingerprint`)

const BESIDE =
  /^(?:user|username|login|host|hostname|server|port|database|db|email|region|bucket|namespace|image|key|account)$/

/** Whether this names something that is kept beside a secret, such as its user or its file. */
export function isAbout(name: string): boolean {
  const last = wordsOf(name).at(-1)?.toLowerCase() ?? ''
  return ABOUT.has(last) || BESIDE.test(last)
}

const NOT_SECRET = /^(?:public|pub|publishable|site|has|is|use|show|hide|forgot|existing|page|next|cache|idempotency)$/

/** The label that a name such as `spring.datasource.password` or `X-Api-Key` is, if it is one. */
export function labelOf(name: string): Label | undefined {
  if (/\p{sc=Han}/u.test(name)) {
    return { kind: /密[码碼]|口令|授权码/.test(name) ? 'password' : 'key', words: [], takes: 'literal' }
  }
  const words = wordsOf(name).map((word) => word.toLowerCase())
  const meant = words.slice(0, words.findLastIndex((word) => !FILLERS.has(word) && !/\d/.test(word)) + 1)
  const [last = '', before = ''] = meant.toReversed()
  const label = (kind: string, takes: Label['takes']): Label => ({ kind, words, takes })
  if (/^(?:sess(?:ion)?|(?:php|j)sess(?:ion)?|secret)id$/.test(before + last) || /sess(?:ion)?id$/.test(last)) {
    return label('token', 'random')
  }
  if (ABOUT.has(last) || NOT_SECRET.test(before)) return undefined

  if (PASSWORD.test(last) || before + last === 'password') return label('password', 'literal')
  if (last === 'pass')
    return label('password', /^(?:first|second|render|single|multi|[a-z])$/.test(before) ? 'random' : 'literal')
  if (/secrets?$/.test(last)) return label('secret', last === 'secrets' ? 'password-like' : 'literal')
  const [, owner, thing] = /^(.*)(token|key)s?$/.exec(last) ?? []
  if (thing) {
    const isOwned = (thing === 'key' ? KEY_OWNERS : TOKEN_OWNERS).has(owner || before)
    return label(thing, isOwned ? 'literal' : thing === 'token' ? 'password-like' : 'random')
  }
  if (/^(?:credentials?|creds?|auth|authorization|pepper|community)$/.test(last))
    return label('secret', 'password-like')
  if (/^(?:pin|pincode)$/.test(last)) return label('password', 'password-like')
  if (/^(?:salt|sig|signature|session|cookie|bearer|jwt|pat|ak|sk|sid|seed|licen[sc]e|hmac)$/.test(last))
    return label('secret', 'random')
  if (meant.some((word) => PASSWORD.test(word) || word === 'pass')) return label('password', 'password-like')
  if (meant.includes('secret')) return label('secret', 'password-like')
  return meant.some((word) => /(?:token|key|auth)$|^cred/.test(word)) ? label('token', 'random') : undefined
}

const LABEL_WORD =
  /^(?:passwords?|passwd|passphrase|pwd|pass|secrets?|tokens?|keys?|apikey|credentials?|auth|authorization)$/
/** People make a secret of its own label with these: `my-secret-pw`, `super_secret_key`. */
const MAKESHIFT = /^(?:my|super|very|top|dev|test|local|some|not|so|a|this|strong|secure|random|change)$/

/** Whether a value is itself the name of a field, a header or a variable, as in `PASSWORD_KEY = "db.password"`. */
function isName(value: string, label: Label, isData: boolean): boolean {
  if (!/^[A-Za-z_.:/[\]-]+(?:2|64|256)?$/.test(value)) return false
  const words = wordsOf(value).map((word) => word.toLowerCase())
  if (/^[A-Z]+(?:_[A-Z]+)+$/.test(value) || (words.length > 1 && words.join('') === label.words.join(''))) return true
  if (/^[a-z]+(?:\.[a-z_]+){2,}$/i.test(value)) return true
  if (label.kind !== 'password' && value.includes('.') && words.some((word) => label.words.includes(word))) return true
  if (isData && label.kind === 'password') return false
  return words.length > 1 && words.some((word) => LABEL_WORD.test(word)) && !words.some((word) => MAKESHIFT.test(word))
}

const MESSAGE_WORD =
  /\b(?:the|is|are|be|for|or|not|no|must|invalid|missing|wrong|required|failed|passwords?|tokens?)\b/i

export type Verdict = 'secret' | 'doubtful' | undefined

/** Judges a literal that is given to a label. `isData` says that it stands bare in config or on a command line. */
export function judge(whole: string, label: Label, isData = false): Verdict {
  if (whole.length < (label.takes === 'literal' ? 3 : 4)) return undefined
  const value = whole.slice(0, 200)
  if (label.kind !== 'token' && isNoise(value) && !/^[{[]|^--|:\/\//.test(value)) return 'secret'
  if (/^\{\\?"/.test(value) || isStandIn(value) || /^--|^[a-z_]+=$/.test(value)) return undefined
  if (isRandom(value, 16)) return isName(value, label, isData) ? undefined : 'secret'
  const isPassword = label.kind === 'password'
  if (label.takes === 'random') {
    if (!isPasswordLike(value)) return undefined
    return value.length > 11 || /[!@#$]/.test(value) ? 'secret' : 'doubtful'
  }
  if (label.takes === 'password-like') {
    const isPair = isPasswordLike(/^\w+[:/](\S+)$/.exec(value)?.[1] ?? '')
    const isLong = /^(?=.*\d{3})[a-z][\w-]{9,}$/i.test(value) || /^(?!.*(?:token|auth|pass))[a-z]{20,}$/.test(value)
    if (isPasswordLike(value) || isPair || isLong || (isPassword && /^\d{4,}$/.test(value))) return 'secret'
    return isData && isPassword && /^\S{7,}$/.test(value) ? 'doubtful' : undefined
  }
  // Words in another script, or with a capital and spaces, are most often a label for people to read.
  if (/\\u[\da-f]{4}/i.test(value) || (/[^\0-\x7f]/.test(value) && !/\d/.test(value))) return undefined
  if (/\s/.test(value)) {
    if (/^\s|[\s:.?]$|%[sdv]|[=<>(]/.test(value) || (MESSAGE_WORD.test(value) && !/^(?:my|this is) /i.test(value)))
      return undefined
    return /^[A-Z]\D*$/.test(value) ? 'doubtful' : 'secret'
  }
  if (isName(value, label, isData) || /^[a-z_]+(?:\|[\w:,]+)+$/.test(value)) return undefined
  if (/^\d+$/.test(value)) return value.length > (isPassword ? 3 : 5) ? 'secret' : undefined
  return isPassword || value.length > 5 ? 'secret' : 'doubtful'
}
