const SSH_HOSTS: Record<string, string> = {
  'ssh.github.com': 'github.com',
  'altssh.gitlab.com': 'gitlab.com',
  'altssh.bitbucket.org': 'bitbucket.org',
  'ssh.dev.azure.com': 'dev.azure.com',
}
const IGNORES_CASE = new Set(Object.values(SSH_HOSTS))

/** `host/owner/repository`, the same for every protocol, port and user. Undefined for a remote that is a local path. */
export function normaliseRemote(url: string): string | undefined {
  const address = url.trim().replace(/^[a-z][\w+.-]*::/i, '')
  if (/^(file:|[a-z]:[\\/]|[./\\~])/i.test(address)) return undefined
  const afterScheme = /^[a-z][\w+.-]*:\/\/(.*)$/is.exec(address)?.[1]
  const parts =
    afterScheme === undefined
      ? /^(?:[^/]*@)?(\[[^\]]+\]|[^/:@]+):(.*)$/s.exec(address)
      : /^(\[[^\]]+\]|[^/:?#]+)(?::\d*)?([^?#]*)/.exec(withoutCredentials(afterScheme))
  if (!parts) return undefined

  const named = (parts[1] ?? '').toLowerCase().replace(/^www\./, '')
  const host = Object.hasOwn(SSH_HOSTS, named) ? (SSH_HOSTS[named] ?? named) : named
  let path = (parts[2] ?? '')
    .split('/')
    .filter(Boolean)
    .join('/')
    .replace(/\/?\.git$/i, '')
  if (host === 'dev.azure.com') path = path.replace(/^v3\//, '').replace('/_git/', '/')
  // Bitbucket Server puts this before the path for HTTPS only.
  path = path.replace(/^scm\/(?=[^/]+\/[^/]+$)/, '')
  return [host, IGNORES_CASE.has(host) ? path.toLowerCase() : path].filter(Boolean).join('/')
}

/** A password that was typed unescaped may hold `@` or `/`, so only an `@` that begins a path segment is taken for part of the path. */
const withoutCredentials = (address: string): string =>
  address.replace(/^[^/@]*:[^@]*\/@(?=[^/]*\.)/, '').replace(/^(?:.*[^/])?@/s, '')
