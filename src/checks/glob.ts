// Apart, so that a session whose checks have no pattern does not load the library.
import picomatch from 'picomatch'

export function globMatcher(
  patterns: string | string[],
  options?: picomatch.PicomatchOptions,
): (path: string) => boolean {
  return picomatch(patterns, options)
}
