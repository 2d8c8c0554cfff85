/** "a", "a 和 b", or "a、b 等 5 项". */
export function listed(items: readonly string[], most = 3): string {
  if (items.length > most) return `${items.slice(0, most - 1).join('、')} 等 ${items.length} 项`
  return items.length > 1 ? `${items.slice(0, -1).join('、')} 和 ${items.at(-1)}` : items.join('')
}

export const sentence = (clause: string): string => (/[。！？.!?]$/.test(clause) ? clause : `${clause}。`)
