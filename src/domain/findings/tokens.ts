/** A token for three ASCII characters, and one for any other. */
export function estimateTokens(text: string): number {
  const wide = text.replaceAll(/\p{ASCII}+/gu, '').length
  return Math.ceil((text.length - wide) / 3 + wide)
}
