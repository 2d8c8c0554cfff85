import { runProgram } from '../support/home.mjs'

/** Runs a program on a real pseudo-terminal, and types `keys` once it asks. */
export function onTerminal(argv, keys, options) {
  const line = argv.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ')
  const args = process.platform === 'linux' ? ['-qec', line, '/dev/null'] : ['-q', '/dev/null', ...argv]
  function onStart(child) {
    let seen = ''
    child.stdout.on('data', (text) => {
      if (!seen.includes('[y/N]') && (seen += text).includes('[y/N]')) child.stdin.write(keys)
    })
  }
  return runProgram('script', args, { ...options, stdio: 'pipe', onStart })
}
