import { KEY_HEADER } from '../secrets/find.ts'

const CREDENTIAL_PATHS = [
  /\/\.git(\/|$)/,
  /\/(\.env(rc)?([._-][^/]*)?|[^/]+\.env|\.dev\.vars)$/,
  /\/([._]netrc|\.(npmrc|pypirc|pgpass|htpasswd|git-credentials|credentials))(\.[^/]*)?$/,
  /\/id_(rsa|dsa|ecdsa|ed25519)(_[^/.]*)?$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore)$/,
  /\/\.(aws\/credentials|docker\/config\.json|kube\/config)$/,
]

const ENV_TEMPLATE = /\/\.env([._-][^/]*)?[._-](example|sample|template)$/
const BACKUP_SUFFIX = /(~|\.(bak|old|orig))$/
const KEY_FILE = new RegExp(String.raw`^\s*${KEY_HEADER}`)

/** Whether a file of this name exists to hold credentials. Either slash and any letter case will do. */
export function isCredentialPath(path: string): boolean {
  const plain = `/${path.replaceAll('\\', '/').toLowerCase()}`.replace(BACKUP_SUFFIX, '')
  const judged = plain.replace(ENV_TEMPLATE, '/template')
  return CREDENTIAL_PATHS.some((pattern) => pattern.test(judged))
}

/** Whether a file that opens with this text is a private key, whatever its name. */
export function isKeyFile(opening: string): boolean {
  return KEY_FILE.test(opening)
}
