/** The fewest letters to add, drop, change or swap with their neighbour (Damerau and Levenshtein). */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)]
  for (let i = 1; i <= a.length; i++) {
    const row = (rows[i] = [i])
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(
        row[j - 1] + 1,
        rows[i - 1][j] + 1,
        rows[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1])
      )
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1])
        row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1)
    }
  }
  return rows[a.length][b.length]
}

/** A name without its case and punctuation. */
export const lettersOf = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')

/** From 0 for names with nothing in common, to 1 for those that differ only in case and punctuation. */
export function likeness(one: string, other: string): number {
  const [a, b] = [one, other].map((name) => lettersOf(name).slice(0, 60))
  return 1 - editDistance(a, b) / Math.max(a.length, b.length, 1)
}

/** The name that was probably meant. */
export function nearestName(written: string, names: string[]): string | null {
  const ranked = names
    .map((name) => ({ name, score: likeness(written, name) }))
    .sort((a, b) => b.score - a.score)
  return ranked.length > 0 && ranked[0].score >= 0.6 ? ranked[0].name : null
}
