/**
 * Returns a function that makes each name differ from `taken` and from its earlier results, even if case is
 * ignored. For example, "score" becomes "score_2".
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
