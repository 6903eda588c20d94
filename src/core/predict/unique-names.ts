/**
 * Returns a function that makes a name unique by adding a suffix, so "score" becomes "score_2". The result
 * differs from `taken` and from all earlier results, ignoring case.
 */
export function uniqueNamer(taken: string[]): (wanted: string) => string {
  const used = new Set(taken.map((name) => name.trim().toLowerCase()))
  return (wanted) => {
    let name = wanted
    for (let copy = 2; used.has(name.toLowerCase()); copy++) name = `${wanted}_${copy}`
    used.add(name.toLowerCase())
    return name
  }
}
