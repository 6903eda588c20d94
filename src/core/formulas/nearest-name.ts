// Suggests the name that a mistyped name probably meant.

/** Only this many letters of a name are compared, which bounds the time. */
const MAX_COMPARED_LETTERS = 60
const MIN_SIMILARITY = 0.6

/** Counts the fewest letters to add, drop, change or swap with their neighbour (Damerau and Levenshtein). */
function editDistance(a: string, b: string): number {
  // distances[i][j] is the distance between the first i letters of a and the first j letters of b.
  const distances = [Array.from({ length: b.length + 1 }, (_, j) => j)]
  for (let i = 1; i <= a.length; i++) {
    const row = [i]
    distances.push(row)
    for (let j = 1; j <= b.length; j++) {
      const changeCost = a[i - 1] === b[j - 1] ? 0 : 1
      row[j] = Math.min(row[j - 1] + 1, distances[i - 1][j] + 1, distances[i - 1][j - 1] + changeCost)
      const areSwapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]
      if (areSwapped) row[j] = Math.min(row[j], distances[i - 2][j - 2] + 1)
    }
  }
  return distances[a.length][b.length]
}

/** Strips a name of its case and punctuation. */
export const lettersOf = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')

/** Returns a similarity from 0 (nothing in common) to 1 (the same apart from case and punctuation). */
export function nameSimilarity(first: string, second: string): number {
  const a = lettersOf(first).slice(0, MAX_COMPARED_LETTERS)
  const b = lettersOf(second).slice(0, MAX_COMPARED_LETTERS)
  return 1 - editDistance(a, b) / Math.max(a.length, b.length, 1)
}

/** Finds the name that was probably meant, if any is close enough. */
export function nearestName(writtenName: string, names: string[]): string | null {
  const ranked = names
    .map((name) => ({ name, similarity: nameSimilarity(writtenName, name) }))
    .sort((a, b) => b.similarity - a.similarity)
  return ranked.length > 0 && ranked[0].similarity >= MIN_SIMILARITY ? ranked[0].name : null
}
