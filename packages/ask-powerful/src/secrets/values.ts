// What a value looks like by itself, whatever stands around it.

import { anyOf } from './patterns.ts'

/** A value's start says enough, and judging no more keeps the time linear. */
const JUDGED_CHARS = 200

export const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/))

/** `dbHTTPPassword2` has the words db, HTTP, Password and 2. */
export const wordsOf = (name: string): string[] => name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []

const REFERENCE = anyOf(
  // A variable or a slot of a shell, a template or a format string.
  /\$\{|\$\(|\{[{%]|#\{|<%|<\?|\{\$|\\\(|%\(\w+\)s|^[^{]?\{[\w.[\]'"!:()]*\}.?$|\{[a-z_.]*\}/,
  /^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+\d?|[a-z_]+(?:[A-Z][a-z]+)+|(?:[A-Z][a-z]+)+|\d)(?:$|[.:[/@]|->)/,
  /^(?:%\w+%|![A-Z_]+!|@[\w.]+@|__\w+__|#[A-Z_]+#|[%#][\d.+#]*[a-z]|[:@#][a-z_]+|\\\d|\?)$/,
  /^<[^<>]*>$|^\[[^\d]*\]$|^\(\D*\)$|^\[REDACTED/,
  // A place where the secret is kept, or the secret in encrypted form.
  /^(?:[a-z][\w+.-]*:\/\/|arn:|ref\+|(?:env|file|vault|ssm|secret|classpath|urn):|ENC[([]|\{cipher\}|%env\(|@Microsoft\.)/,
  /^(?:~|\.{1,2}|[A-Z]:)[\\/]|^\/[a-z_.-]+(?:\/[\w.-]*)*$|^[\w./-]+\.(?:pem|key|crt|json|txt|ya?ml|p12|jks|html|env)$/,
  /^(?:process\.env|os\.environ|import\.meta|projects\/)/,
)

const PLACEHOLDER = new RegExp(
  anyOf(
    /^[^\p{L}\d]*$|\*{3}|x{6}/u,
    /(?:^|[_.-])x{3,}(?:$|[_.-])|^x+$|\.{3}|…|•/,
    /0{12}/,
    /^(?:my|the)[_ -]?(?:token|api[_ -]?key|key)$/,
    /(?:^|[_ -])your|你的|您的|请|[_ -]here$/,
    /^\D*example\D*$|placeholder|redacted/,
    /^(?:change|replace|fill)[_ -]?(?:me|this|with|in)(?:$|[_ -])/,
    /^(?:insert|enter|put|paste)[_ -]/,
  ),
  'iu',
)

/** Keywords, types and settings that follow a secret's label without being one. */
const NOT_VALUES = setOf(`
  true false yes no on off null nil none undefined empty unset default required optional auto enabled disabled todo tbd na
  string str text varchar char bytes byte int integer number bool boolean any object unknown void secretstr securestring
  password passwd pass pwd pw passphrase secret token key apikey credentials value hidden masked hashed encrypted sensitive
  include omit same-origin inherit read write bearer basic digest prompt ask stdin md5 scram-sha-256 bcrypt plain utf-8 utf8`)

const ALGORITHM =
  /^(?:pbkdf2|pkcs\d|hmac|(?:aes|sha|rsa|ecdh?|md)[\d_/-]*(?:$|with|cbc|gcm|ecb|ctr|oaep)|[hrep]s\d{3}$|a\d{3}(?:gcm|cbc|kw)|argon2|ed25519|x25519|secp\d|chacha20|(?:rsa|ecdsa)-sha|latin-?1$|iso-?8859)/i

/** Whether this stands for a secret and is not one: a reference, a placeholder or a keyword. */
export function isStandIn(value: string): boolean {
  const start = value.slice(0, JUDGED_CHARS)
  return (
    NOT_VALUES.has(start.toLowerCase()) || PLACEHOLDER.test(start) || REFERENCE.test(start) || ALGORITHM.test(start)
  )
}

const isSpeakable = (word: string) =>
  word.length > 2 && /[aeiouy]/i.test(word) && !/[^aeiouy]{5}|q[^ul]|[jxz][^aeiouysptc]/i.test(word)

/** Whether a machine made this up: little of it can be read as words. */
export function isRandom(value: string, shortest: number): boolean {
  if (value.length < shortest) return false
  const start = value.slice(0, 80)
  if (!/^[\w!#-&*+./:=?@^|~-]+$/.test(start) || /(.)\1{9}/.test(start.slice(0, 24))) return false
  if (/^[\da-f-]+$/i.test(start)) return /\d/.test(start) && /[a-f]/i.test(start)
  if (
    /^[a-z_-]+$|^[A-Z_-]+$/.test(start) &&
    !/[a-z]{28}/i.test(start) &&
    start.replace(/[^aeiou]/gi, '').length > start.length / 5
  )
    return false
  if (/^(?:(?:[a-z\d]{1,12}|[A-Z\d]{1,12})_){3}\w+$/.test(start) && !/[^_]{16}/.test(start)) return false
  let [letters, spoken, numbers] = [0, 0, 0]
  for (const word of wordsOf(start)) {
    if (word.charAt(0) <= '9') numbers += 1
    else letters += word.length
    if (isSpeakable(word)) spoken += word.length
  }
  return letters > 3 && spoken < letters * (numbers > 2 ? 0.9 : numbers > 0 ? 0.6 : 0.4)
}

/** Encodings, versions and addresses, which mix letters and digits as passwords do. */
const TECHNICAL = new RegExp(
  anyOf(
    /^(?:utf|base|latin|md|tlsv?|sslv?|oauth|http|ipv|u?int|iso|[vxp]|password|pass|key|token)[_-]?[\d.-]{1,6}$(?<!\D123\d*)/,
    /^v?\d+(?:\.\d+)+|^[\w.+-]+@[\w-]+\.[a-z.]+$/,
    /^[\w.-]+:\d+$|^[a-z]+[:=]|^[-/%]|^#[\da-f]+$/,
  ),
  'i',
)

/** Files, hosts and names: `cart2.js`, `db-eu-1`, `CRAM-MD5`, `refreshKrb5Config`, `element$1`. */
const FILE_OR_HOST = anyOf(
  /^[\w./-]+\.[a-z]{2,5}(?::\d+)?$/,
  /^[A-Za-z]+\d-[a-z]{3,}$/,
  /^[A-Z]?[a-z\d]+(?:[./_-][a-z]+\d{0,2}|[./_-]\d\d?)+$/,
)
const CODE_NAME = anyOf(
  /^[A-Z]+[\d_-][A-Z\d_-]*$/,
  /^[a-z]{3,}(?:[A-Z][a-z]{2,})*\d\d?(?:[A-Z][a-z]{2,})+$/,
  /^[A-Za-z_]+\$\d$|^\*[a-z\d]+\.[A-Z]/,
)

/** Whether a person may have made this up as a password: one word, of letters with digits or signs. */
export function isPasswordLike(value: string): boolean {
  if (!/^[\w!#-&*+./:=?@^~-]{6,200}$/.test(value) || isStandIn(value)) return false
  if (isRandom(value, 16)) return true
  if (/^[A-Za-z]{10,}$/.test(value)) return wordsOf(value).length > value.length / 3
  const isMixed = /[a-z]/i.test(value) && /\d|\w[!#$&*@^]+\w/.test(value)
  return isMixed && ![TECHNICAL, FILE_OR_HOST, CODE_NAME].some((pattern) => pattern.test(value))
}

/** Whether this is long and drawn from the whole keyboard, and so may hold what looks like a reference or a sentence. */
export function isNoise(value: string): boolean {
  return value.length > 39 && wordsOf(value).length > value.length / 3 && new Set(value).size > 32 && /\d/.test(value)
}

/** Whether this is what it seems in a place that only a password takes. */
export function isLiteral(value: string): boolean {
  return value.length > 2 && !isStandIn(value)
}
