import { KEY_HEADER } from '../secrets/keys.ts'

const CREDENTIAL_PATHS = [
  /\/\.git(\/|$)/,
  /\/(\.env(rc)?([._ (-][^/]*)?|[^/]+\.env|\.dev\.vars)$/,
  /\/([._]netrc|\.(npmrc|pypirc|pgpass|htpasswd|git-credentials|credentials))(\.[^/]*)?$/,
  /\/(\.?my(login)?\.cnf|\.(s3cfg|boto|dockercfg|vault-token|vault[_-]pass(word)?|terraformrc|secrets?)|pgpass\.conf|rclone\.conf|kubeconfig|wallet\.dat)$/,
  /\/(\.?secrets?|(application_default_)?credentials|client_secret[^/]*|service[_-]?account[_-]?key)(\.(local|dev|prod|production|tfrc))?\.(toml|json|ya?ml|ini|properties|csv|txt|tfvars)$/,
  /\.tfstate(\.\d+)?$/,
  /\/id_(rsa|dsa|ecdsa|ed25519)(_[^/.]*)?$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab)$/,
  /\/\.(aws\/credentials|docker\/config\.json|kube\/config|cargo\/credentials|gem\/credentials|config\/gh\/hosts\.yml)$/,
]

const ENV_TEMPLATE = /\/\.env([._-][^/]*)?[._-](example|sample|template)$/
/** What editors, Finder and Explorer add to the name of a copy. */
const COPY_MARK = /(~|\.(bak|backup|old|orig|save))$|( -)? (copy|副本)( \d+)?(?=(\.\w+)?$)| ?\(\d+\)(?=(\.\w+)?$)/g
const KEY_FILE = new RegExp(String.raw`^\s*${KEY_HEADER}`)

/** Whether a file of this name exists to hold credentials. Either slash and any letter case will do. */
export function isCredentialPath(path: string): boolean {
  const plain = `/${path.replaceAll('\\', '/').toLowerCase()}`.replace(COPY_MARK, '')
  const judged = plain.replace(ENV_TEMPLATE, '/template')
  return CREDENTIAL_PATHS.some((pattern) => pattern.test(judged))
}

/** Whether a file that opens with this text is a private key, whatever its name. */
export function isKeyFile(opening: string): boolean {
  return KEY_FILE.test(opening)
}
