/** The bash for a plain PowerShell command: words, simple quotes and `2>&1`. Undefined for anything more. */
export function plainPowershell(line: string): string | undefined {
  const words = line
    .trim()
    .replace(/^& +/, '')
    .replace(/ +2>&1$/, '')
  const unquoted = words.replace(/'[^'\n]*'|"[^"$`\n]*"/g, '')
  return /^[\p{L}\p{N} _=:./\\*+-]*$/u.test(unquoted) && !words.includes("''") ? words.replaceAll('\\', '/') : undefined
}
